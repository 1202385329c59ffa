"""Arguments that many properties are declared with."""

OVERRIDABLE = {"LIBRARY_OVERRIDABLE"}
FIXED = {"options": set(), "override": OVERRIDABLE}  # can't be animated
