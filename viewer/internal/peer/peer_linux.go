package peer

import (
	"context"
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
)

// ownsSocket reports whether this user has the socket that leads from one address to another.
func ownsSocket(_ context.Context, from, to netip.AddrPort) bool {
	// The kernel lists a page at a time, and may skip a row while other sockets come and go.
	for range 3 {
		for _, family := range families(from, to) {
			table, _ := os.ReadFile(family.path) // a system without IPv6 has no such table
			if user, ok := userOf(string(table), family.from, family.to); ok {
				return user == strconv.Itoa(os.Geteuid())
			}
		}
	}
	return false
}

// family is one of the kernel's tables, and two addresses as it spells them.
type family struct{ path, from, to string }

func families(from, to netip.AddrPort) []family {
	wide := func(address netip.AddrPort) string {
		return spell(netip.AddrFrom16(address.Addr().As16()), address.Port())
	}
	all := []family{{"/proc/net/tcp6", wide(from), wide(to)}}
	if from.Addr().Is4() {
		all = slices.Insert(all, 0, family{"/proc/net/tcp", spell(from.Addr(), from.Port()), spell(to.Addr(), to.Port())})
	}
	return all
}

func spell(address netip.Addr, port uint16) (text string) {
	for word := range slices.Chunk(address.AsSlice(), 4) {
		text += fmt.Sprintf("%08X", binary.NativeEndian.Uint32(word))
	}
	return fmt.Sprintf("%s:%04X", text, port)
}

// userOf takes only a socket that is still connected: one that its program has closed is listed as root's.
func userOf(table, from, to string) (user string, ok bool) {
	const established, userColumn = "01", 7
	for row := range strings.Lines(table) {
		if columns := strings.Fields(row); len(columns) > userColumn && slices.Equal(columns[1:4], []string{from, to, established}) {
			return columns[userColumn], true
		}
	}
	return "", false
}
