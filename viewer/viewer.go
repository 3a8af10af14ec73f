package viewer

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"embed"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/playhead-dev/playhead/internal/hostname"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/viewer/internal/peer"
)

//go:embed page
var embedded embed.FS

// Host is where the sessions are. Its receivers must not block.
type Host interface {
	Subscribe(receive func(backend string, event *pluginpb.Event)) (unsubscribe func())
	SubscribeCalls(receive func(tool.Report)) (unsubscribe func())
	Watch(sessionID string) (stop func())
	Act(ctx context.Context, backend, sessionID, action string, arguments json.RawMessage) *tool.Result
	Offering(action string) (backends []string)
	Stored() []tool.StoredSession
	Resume(ctx context.Context, sessionID string) error
}

// Config says who may use a viewer.
type Config struct {
	// Token is the secret in the viewer's [Link]. It is needed for control, and
	// for any access but that of this process's user over loopback. It must be
	// long, random and plain letters and digits.
	Token string
	// Names are the host names that it may be reached by, besides localhost and
	// its own addresses.
	Names []string

	// silence is how long a tab may neither read nor answer. Only tests change it.
	silence time.Duration
}

// Link is the address that gives control of a viewer that listens on HOST:PORT.
func Link(address, token string) string {
	return "http://" + address + "/?token=" + url.QueryEscape(token)
}

// PlayLink makes a [Link] open with a session enlarged and taken over.
func PlayLink(link, sessionID string) string {
	return link + "&play=" + url.QueryEscape(sessionID)
}

// OwnerLink makes a [Link] or a [PlayLink] good only for this process's user on this machine. It is
// for a browser's command line, which every user can read.
func OwnerLink(link string) string {
	address, rest, _ := strings.Cut(link, "?token=")
	token, _, _ := strings.Cut(rest, "&")
	return address + "?token=" + ownerToken(token) + rest[len(token):]
}

func ownerToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:16])
}

// Viewer serves the page and its WebSocket.
type Viewer struct {
	host   Host
	config Config
	board  *board
	routes *http.ServeMux
	// ctx ends when the viewer does.
	ctx context.Context
}

// New returns a viewer that follows the host until ctx ends, and then lets its tabs go.
func New(ctx context.Context, host Host, config Config) *Viewer {
	if config.silence == 0 {
		config.silence = 10 * time.Second
	}
	v := &Viewer{host: host, config: config, board: newBoard(config.Token), routes: http.NewServeMux(), ctx: ctx}
	context.AfterFunc(ctx, host.Subscribe(v.board.takeEvent))
	context.AfterFunc(ctx, host.SubscribeCalls(v.board.takeCall))
	v.routes.HandleFunc("GET /{$}", v.servePage)
	v.routes.HandleFunc("GET /socket", v.serveSocket)
	// The scripts and styles are the same in every copy of Playhead, and hold no data.
	v.routes.Handle("GET /page/{file}", http.FileServerFS(embedded))
	v.routes.Handle("GET /page/lib/{file}", http.FileServerFS(embedded))
	return v
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func (v *Viewer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := errors.Join(hostname.Check(r, v.config.Names), checkOrigin(r)); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	v.routes.ServeHTTP(w, r)
}

// checkOrigin lets a link on another site be followed, as that sends no Origin.
// A WebSocket or a script's request always does.
func checkOrigin(r *http.Request) error {
	origin := r.Header.Get("Origin")
	if _, address, _ := strings.Cut(origin, "://"); origin != "" && !strings.EqualFold(address, r.Host) {
		return errors.New("requests from a page of another origin are refused")
	}
	return nil
}

// access says what a request may do.
func (v *Viewer) access(r *http.Request) (mayWatch, mayControl bool) {
	has := func(token string) bool {
		given := r.URL.Query().Get("token")
		return given != "" && subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1
	}
	if has(v.config.Token) {
		return true, true
	}
	isOwner := peer.IsOwner(r)
	return isOwner, isOwner && has(ownerToken(v.config.Token))
}

// servePage sends the empty page even with a refusal. A tab that is reloaded
// has its token in storage, not in its address; any other says what it needs.
func (v *Viewer) servePage(w http.ResponseWriter, r *http.Request) {
	page, _ := fs.ReadFile(embedded, "page/index.html") // it is compiled in
	// The code view makes a style sheet of its own.
	nonce := rand.Text()
	page = bytes.Replace(page, []byte("STYLE-NONCE"), []byte(nonce), 1)
	w.Header().Set("Content-Security-Policy", strings.Replace(contentPolicy, "style-src", "style-src 'nonce-"+nonce+"'", 1))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if mayWatch, _ := v.access(r); !mayWatch {
		w.WriteHeader(http.StatusUnauthorized)
	}
	_, _ = w.Write(page)
}

func (v *Viewer) serveSocket(w http.ResponseWriter, r *http.Request) {
	mayWatch, mayControl := v.access(r)
	if !mayWatch {
		http.Error(w, "as another user or from another machine, open the viewer by its link: playhead_status gives it", http.StatusUnauthorized)
		return
	}
	socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err == nil { // otherwise Upgrade has answered
		newTab(v, socket, mayControl).serve()
	}
}
