//go:build !linux && !windows

package peer

import (
	"context"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"
)

// asking keeps a stranger's requests from starting many programs at once.
var asking sync.Mutex

// ownsSocket reports whether this user has the socket that leads from one address to another. It
// asks lsof, which comes with macOS: the kernel's own table there has no published layout.
func ownsSocket(ctx context.Context, from, to netip.AddrPort) bool {
	asking.Lock()
	defer asking.Unlock()
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	lsof, err := exec.LookPath("/usr/sbin/lsof") // a client's PATH may lack that folder
	if err != nil {
		lsof = "lsof"
	}
	// It also fails for a process that it could not look into, and lists the rest.
	names, _ := exec.CommandContext(ctx, lsof, "-nPw", "-Fn", "-a", "-u", strconv.Itoa(os.Geteuid()), fmt.Sprint("-iTCP:", from.Port())).Output()
	return strings.Contains(string(names), fmt.Sprintf("\nn%s->%s\n", from, to))
}
