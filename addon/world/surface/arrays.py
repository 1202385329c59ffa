from ...body.plane import cross, dot, raised  # noqa: F401
from ...body.plane import flat as plan  # noqa: F401
from ..arrays import NEXT, Buckets, components, fingerprint, least, spans  # noqa: F401
