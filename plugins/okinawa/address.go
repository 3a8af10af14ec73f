package okinawa

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const urlVariable = "OKINAWA_URL"

// address is where an app listens.
type address struct {
	url *url.URL
	// trusted marks the address that the person configured. An agent chooses
	// any other, so that must be on this machine.
	trusted bool
}

func (a address) String() string { return a.url.Redacted() }

// resolve checks the URL that a caller gave; "" stands for the configured one.
func resolve(given, configured string) (address, error) {
	configured = cmp.Or(strings.TrimSpace(configured), strconv.Itoa(inapp.DefaultPort))
	home, homeOK := parseURL(configured)
	if given = strings.TrimSpace(given); given == "" {
		if !homeOK {
			return address{}, fmt.Errorf("%s is not an HTTP URL; set it to one such as http://127.0.0.1:8765/mcp", urlVariable)
		}
		return address{home, true}, nil
	}
	u, ok := parseURL(given)
	switch {
	case !ok:
		return address{}, tool.BadArguments("url must be demo, a port, or a URL such as http://127.0.0.1:8765/mcp, not %.80q", given)
	case homeOK && (u.String() == home.String() || u.String() == home.Redacted()):
		return address{home, true}, nil
	case u.User != nil || !isLoopback(u.Hostname()):
		return address{}, tool.BadArguments("url must be a plain loopback address, not %.80s; to reach another machine, the person sets %s", u.Redacted(), urlVariable)
	}
	return address{url: u}, nil
}

// parseURL also takes a port alone, and a URL without its scheme or path.
func parseURL(text string) (u *url.URL, ok bool) {
	if _, err := strconv.Atoi(text); err == nil {
		text = "127.0.0.1:" + text
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, false
	}
	if u.Path == "" || u.Path == "/" {
		u.Path = "/mcp"
	}
	_, err = strconv.ParseUint(cmp.Or(u.Port(), "0"), 10, 16)
	return u, err == nil
}

func isLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
