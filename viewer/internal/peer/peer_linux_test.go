package peer

import (
	"context"
	"net"
	"net/http"
	"os"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAnotherUserIsNotTheOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can make a socket of another user's")
	}
	// A socket is that of the file-system user of the thread that made it. This thread ends with its goroutine.
	asNobody := func(ctx context.Context, network, address string) (net.Conn, error) {
		const nobody = 65534
		runtime.LockOSThread()
		if err := unix.Setfsuid(nobody); err != nil {
			return nil, err
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	client := &http.Client{Transport: &http.Transport{DialContext: asNobody}}
	if got := ask(t, client, "127.0.0.1", serve(t, "127.0.0.1:0")); got != "false" {
		t.Errorf("got %s", got)
	}
}

func TestOnlyTheClientsOpenSocketCounts(t *testing.T) {
	const table = `  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100007F:1EB8 0100007F:C350 01 00000000:00000000 00:00000000 00000000  1000        0 11
   1: 0100007F:C350 0100007F:1EB8 01 00000000:00000000 00:00000000 00000000  1001        0 12
   2: 0100007F:C351 0100007F:1EB8 05 00000000:00000000 03:00001770 00000000     0        0 0
`
	for from, want := range map[string]string{"0100007F:C350": "1001", "0100007F:C351": "", "0100007F:C352": ""} {
		if got, _ := userOf(table, from, "0100007F:1EB8"); got != want {
			t.Errorf("%s: got %q, want %q", from, got, want)
		}
	}
}
