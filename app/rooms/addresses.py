"""The addresses at which other machines can reach this one, read from its own interfaces."""

import ipaddress

import ifaddr

EVERY_INTERFACE = ("0.0.0.0", "::")
# Containers, virtual machines and VPNs have addresses that a classroom usually cannot reach.
_VIRTUAL = (
    "docker",
    "br-",
    "bridge",
    "veth",
    "vir",
    "vbox",
    "vmnet",
    "vmware",
    "hyper-v",
    "tun",
    "tailscale",
    "wg",
)


def is_only_local(host: str) -> bool:
    """Whether this name, typed on another machine, would mean that machine."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def reachable_hosts(listening_on: str) -> list[str]:
    """Where other machines can find a server that listens on this address, the likeliest first."""
    if listening_on not in EVERY_INTERFACE:
        return [] if is_only_local(listening_on) else [listening_on]
    adapters = sorted(
        ifaddr.get_adapters(), key=lambda adapter: any(mark in adapter.nice_name.lower() for mark in _VIRTUAL)
    )
    addresses = [
        ipaddress.ip_address(each.ip if isinstance(each.ip, str) else each.ip[0])
        for adapter in adapters
        for each in adapter.ips
        if each.is_IPv6 == (listening_on == "::")
    ]
    return [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]


def web_address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
