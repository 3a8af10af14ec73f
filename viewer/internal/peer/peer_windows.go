package peer

import (
	"context"
	"encoding/binary"
	"net/netip"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"
)

var getExtendedTCPTable = windows.NewLazySystemDLL("iphlpapi.dll").NewProc("GetExtendedTcpTable")

// layout says where the parts of a row lie. A port is the first two bytes of its four, high one first.
type layout struct {
	family                                        uintptr
	size, addressSize                             int
	local, localPort, remote, remotePort, process int
}

// The layouts of MIB_TCPROW_OWNER_PID and MIB_TCP6ROW_OWNER_PID.
var layouts = []layout{
	{family: windows.AF_INET, size: 24, addressSize: 4, local: 4, localPort: 8, remote: 12, remotePort: 16, process: 20},
	{family: windows.AF_INET6, size: 56, addressSize: 16, local: 0, localPort: 20, remote: 24, remotePort: 44, process: 52},
}

// ownsSocket reports whether this user has the socket that leads from one address to another.
func ownsSocket(_ context.Context, from, to netip.AddrPort) bool {
	for _, l := range layouts {
		for row := range slices.Chunk(l.rows(), l.size) {
			if l.address(row, l.local, l.localPort) == from && l.address(row, l.remote, l.remotePort) == to {
				return ownsProcess(binary.LittleEndian.Uint32(row[l.process:]))
			}
		}
	}
	return false
}

func (l layout) address(row []byte, at, portAt int) netip.AddrPort {
	address, _ := netip.AddrFromSlice(row[at : at+l.addressSize])
	return plain(netip.AddrPortFrom(address, binary.BigEndian.Uint16(row[portAt:])))
}

func (l layout) rows() []byte {
	const ownerPIDConnections, countSize = 4, 4
	for size := uint32(16 << 10); ; {
		table := make([]byte, size)
		result, _, _ := getExtendedTCPTable.Call(uintptr(unsafe.Pointer(&table[0])), uintptr(unsafe.Pointer(&size)), 0, l.family, ownerPIDConnections, 0)
		if result == 0 {
			return table[countSize:][:int(binary.LittleEndian.Uint32(table))*l.size]
		} else if windows.Errno(result) != windows.ERROR_INSUFFICIENT_BUFFER {
			return nil
		}
	}
}

func ownsProcess(id uint32) bool {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, id)
	if err != nil {
		return false
	}
	defer windows.CloseHandle(process) //nolint:errcheck // it was only read
	var token windows.Token
	if windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token) != nil {
		return false
	}
	defer token.Close()
	theirs, theirErr := token.GetTokenUser()
	ours, ourErr := windows.GetCurrentProcessToken().GetTokenUser()
	return theirErr == nil && ourErr == nil && theirs.User.Sid.Equals(ours.User.Sid)
}
