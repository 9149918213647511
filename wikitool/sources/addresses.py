"""Which network addresses a download may reach.

An agent fetches addresses that it has read in sources, and what it fetches is published. So a
stranger's server must not be able to lead it into the user's own network.
"""

import re
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from wikitool.errors import WikiError

# A gateway passes these on to the IPv4 address in their last four bytes.
_NAT64 = IPv6Network("64:ff9b::/96")
# Names that the public DNS does not have: those without a dot, and those with these endings.
_PRIVATE_NAME = r"[^.]*|.*\.(?:corp|home(?:\.arpa)?|internal|intranet|lan|local(?:domain|host)?)"


class Route:
    """The hosts of one download, in order. Once one is public, all later ones must be."""

    def __init__(self, only_public: bool = False) -> None:
        """`only_public` is for a URL that comes from a wiki page rather than from the user."""
        self._is_public = only_public

    def admit(self, host: str, addresses: Sequence[str]) -> list[str]:
        """The addresses of the next host that may be connected to. Raises if there are none.

        A host without addresses is one that only a proxy can look up, so it is judged by its name.
        """
        scopes = {each: _scope(each) for each in addresses} or {host: _scope_of_name(host)}
        self._is_public |= "public" in scopes.values()
        wanted = "public" if self._is_public else "private"
        admitted = [address for address, scope in scopes.items() if scope == wanted]
        if admitted:
            return admitted if addresses else []
        if "link-local" in scopes.values():
            cause = "it leads to a link-local address, where cloud machines keep their credentials"
            hint = "if you trust it, download the file yourself and ingest that"
        else:
            cause = f"it is public, but leads to the private address {next(iter(scopes))}"
            hint = "if you mean that address, ingest it by its own URL"
        raise WikiError("private-address", cause, hint)


def looks_public(url: str) -> bool:
    """Whether a URL's host is public, as far as can be told without looking it up."""
    try:
        host = urlsplit(url).hostname or ""
        # No top-level domain is a number, and resolvers take `127.1` for an address.
        is_numeric = ":" in host or host.rstrip(".").rpartition(".")[2][:1].isdigit()
        return (_scope(host) if is_numeric else _scope_of_name(host)) == "public"
    except ValueError:
        return False


def _scope_of_name(host: str) -> str:
    return "private" if re.fullmatch(_PRIVATE_NAME, host.lower().rstrip("."), re.S) else "public"


def _scope(text: str) -> str:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    if address.is_link_local:
        return "link-local"
    is_special = address.is_multicast or address.is_reserved
    is_site_local = isinstance(address, IPv6Address) and address.is_site_local
    return "public" if address.is_global and not is_special and not is_site_local else "private"
