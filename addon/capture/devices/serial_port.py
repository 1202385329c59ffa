"""Serial ports: their names, opening one, and why that failed. pyserial is imported only when it is needed."""

import errno
import sys
from typing import Any

from ...errors import Refusal

if sys.platform == "win32":
    BadSetting = ValueError
else:
    from termios import error as BadSetting  # pyserial lets it through

SERVER, SIMULATED = "socket://", "performer://"
URLS = (SERVER, "loop://", SIMULATED)  # pyserial's others start threads, write files or load classes by name
RECEIVE_BUFFER = 1 << 20  # Windows gives 4 KB unless asked


def list_ports() -> list[tuple[str, str]]:
    """Each port's name and what is plugged into it, USB first."""
    from serial.tools.list_ports import comports

    ports = sorted(comports(), key=lambda port: (port.vid is None, port))
    return [(port.device, "" if port.description in ("n/a", port.name) else port.description) for port in ports]


def open_port(address: str, baud: int) -> Any:
    import serial

    if "://" in address and not address.lower().startswith(URLS):
        raise Refusal(f'"{address}" is not a kind of address that can be recorded from. '
                      f"Give a port's name, or a URL that starts with {' or '.join(URLS)}")
    handlers = f"{__name__.rsplit('.', 2)[0]}.simulated"
    serial.protocol_handler_packages.append(handlers)
    try:
        port = serial.serial_for_url(address, baud, timeout=0, write_timeout=0.02, exclusive=True, do_not_open=True)
        port.rts = False  # high holds a Flock of Birds in reset
        port.open()
        if hasattr(port, "set_buffer_size"):
            port.set_buffer_size(rx_size=RECEIVE_BUFFER)
    except (OSError, ValueError, TypeError, KeyError, BadSetting) as error:  # its URL parsers raise the middle three
        raise Refusal(_why_not(address, error)) from error
    finally:
        serial.protocol_handler_packages.remove(handlers)
    return port


def _why_not(address: str, error: Exception) -> str:
    number, text = getattr(error, "errno", None), str(error)  # on Windows the number is only in the text
    if number in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in text:
        return f"{address} is busy: another program has it open. Close that, such as the Arduino serial monitor"
    if number in (errno.EACCES, errno.EPERM):
        remedy = "Add yourself to the group dialout, and log in again" if sys.platform == "linux" else "Ask for access"
        return f"{address} is forbidden: you have no permission to open it. {remedy}"
    if number in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or "FileNotFoundError" in text:
        others = ", ".join(name for name, _ in list_ports()[:6])
        return f"There is no port {address}. Plug the device in" + (f", or choose one of {others}" if others else "")
    if number == errno.EISDIR or "Could not configure port" in text:
        return f"{address} is not a serial port. Choose one from the list of ports"
    return f"{address} can't be opened: {text.rpartition(': ')[2]}. Check the address, and that the device is on"
