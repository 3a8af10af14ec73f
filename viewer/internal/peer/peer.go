package peer

import (
	"net"
	"net/http"
	"net/netip"
)

// IsOwner reports whether a request came over loopback from a program of this process's user.
func IsOwner(r *http.Request) bool {
	client, err := netip.ParseAddrPort(r.RemoteAddr)
	server, isTCP := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return err == nil && isTCP && client.Addr().IsLoopback() && ownsSocket(r.Context(), plain(client), plain(server.AddrPort()))
}

// plain gives an IPv4 address one form, whichever kind of socket has it.
func plain(address netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(address.Addr().Unmap().WithZone(""), address.Port())
}
