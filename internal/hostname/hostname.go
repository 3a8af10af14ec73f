package hostname

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Check refuses a request whose Host is not localhost, one of names, or an
// address of this machine.
func Check(r *http.Request, names []string) error {
	name := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	address, err := netip.ParseAddr(name)
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	// Behind a forwarded port, the client knows this machine by another address.
	ownAddress := err == nil && (address.IsLoopback() || address.IsUnspecified() || local != nil && !local.IP.IsLoopback())
	named := slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
	if !ownAddress && name != "localhost" && !named {
		return fmt.Errorf("the Host %q is not this server; use localhost or its address", r.Host)
	}
	return nil
}
