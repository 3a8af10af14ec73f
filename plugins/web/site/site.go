package site

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/playhead-dev/playhead/sdk/game"
)

// FolderOrigin is that of a game in a folder. Nothing listens there, and a browser counts it as secure.
const FolderOrigin = "http://game.localhost"

// Site is what one run of a game can ask for. It is safe for concurrent use.
type Site struct {
	// Origin is the game's own, and Start the address of its page.
	Origin, Start string
	// MayReachOut is set while frames are played for the first time.
	MayReachOut atomic.Bool

	files     *game.Files
	isOffline bool
	// checked has the addresses of scripts whose checksums the page gives, so that they cannot be rewritten.
	checked sync.Map
	mu      sync.Mutex
	// sent counts the times that each request has been made.
	sent map[string]int
}

// Request is one of a page's.
type Request struct {
	Method, URL string
	Headers     map[string]string
	Body        []byte
	// Kind is the protocol's resource type, such as "Script".
	Kind string
}

// Answer is what a request gets.
type Answer struct {
	Status  int         `json:"status"`
	Headers http.Header `json:"headers"`
	Body    []byte      `json:"-"`
}

// New returns the site of a game at a path, or says why there is none.
func New(gamePath string, files *game.Files, isOffline bool) (*Site, error) {
	s := &Site{Origin: FolderOrigin, files: files, isOffline: isOffline, sent: map[string]int{}}
	if game.IsURL(gamePath) {
		address, err := url.Parse(gamePath)
		if err != nil {
			return nil, err
		}
		s.Origin = address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), map[string]string{"http": ":80", "https": ":443"}[address.Scheme])
		address.Path = cmp.Or(address.Path, "/")
		s.Start = address.String()
		if answer, err := s.fromServer(s.Start); err != nil {
			return nil, fmt.Errorf("%s does not answer; start its dev server first (%w)", gamePath, err)
		} else if answer.Status >= http.StatusBadRequest {
			return nil, fmt.Errorf("%s answers %d; give the address of the game's page", gamePath, answer.Status)
		}
		return s, nil
	}
	name := filepath.Base(gamePath)
	if files.Folder() == gamePath {
		name = "index.html"
	}
	if extension := strings.ToLower(path.Ext(name)); extension != ".html" && extension != ".htm" {
		if _, err := os.Stat(gamePath); err != nil {
			return nil, fmt.Errorf("there is no file or folder %s", gamePath)
		}
		return nil, fmt.Errorf("%s is no page; give an .html file, a folder with index.html, or a dev server's URL", gamePath)
	}
	if _, err := files.ReadFile(name); err != nil {
		return nil, fmt.Errorf("%s cannot be read; give an .html file, a folder with index.html, or a dev server's URL (%w)", filepath.Join(files.Folder(), name), err)
	}
	s.Start = s.Origin + "/" + url.PathEscape(name)
	return s, nil
}

// IsServed reports whether the game comes from a dev server.
func (s *Site) IsServed() bool { return s.Origin != FolderOrigin }

// Owns reports whether an address is at the game's origin.
func (s *Site) Owns(address string) bool { return strings.HasPrefix(address, s.Origin+"/") }

// Answer returns what a request gets, or why it fails.
func (s *Site) Answer(request Request) (answer Answer, err error) {
	isGet := request.Method == http.MethodGet || request.Method == http.MethodHead
	switch {
	case !s.Owns(request.URL) && s.isOffline:
		return answer, errors.New("the game is offline")
	case !s.Owns(request.URL) || !isGet && s.IsServed():
		answer, err = s.fromOutside(request)
	case !isGet:
		return Answer{Status: http.StatusMethodNotAllowed}, nil
	case s.IsServed() && request.Kind == "Stylesheet":
		answer, err = s.fromServer(request.URL + asStylesheet)
	case s.IsServed():
		answer, err = s.fromServer(request.URL)
	default:
		answer, err = s.fromFolder(request.URL)
	}
	if err != nil || answer.Status != http.StatusOK {
		return answer, err
	}
	if answer.Headers == nil {
		answer.Headers = http.Header{"Content-Type": {s.typeOf(request, answer.Body)}}
	}
	if s.Owns(request.URL) {
		answer.Body = s.rewrite(request, answer.Body)
	}
	return answer, nil
}

// Read returns a file of the game's own as it was written, or nil.
func (s *Site) Read(address string) []byte {
	read := s.fromFolder
	if s.IsServed() {
		read = s.fromServer
	}
	if !s.Owns(address) {
		return nil
	}
	answer, _ := read(address) // it has no body then
	return answer.Body
}

func (s *Site) fromFolder(address string) (Answer, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return Answer{Status: http.StatusBadRequest}, nil
	}
	name := strings.TrimPrefix(path.Clean(parsed.Path), "/")
	if strings.HasSuffix(parsed.Path, "/") {
		name = path.Join(name, "index.html")
	}
	body, err := s.files.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return Answer{Status: http.StatusNotFound}, nil
	}
	return Answer{Status: http.StatusOK, Body: body}, err
}

// exactTypes are those that a browser insists on, and that a system's own table may lack or get wrong.
var exactTypes = map[string]string{
	".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".html": "text/html", ".htm": "text/html",
	".json": "application/json", ".wasm": "application/wasm", ".svg": "image/svg+xml",
}

func (s *Site) typeOf(request Request, body []byte) string {
	address, _, _ := strings.Cut(request.URL, "?")
	extension := strings.ToLower(path.Ext(address))
	kind := cmp.Or(exactTypes[extension], mime.TypeByExtension(extension), http.DetectContentType(body))
	isCompiled := slices.Contains([]string{".ts", ".tsx", ".jsx", ".mts"}, extension)
	switch {
	case s.IsServed() && (request.Kind == "Script" || isCompiled): // a dev server makes a module of anything
		kind = "text/javascript"
	case request.Kind == "Stylesheet":
		kind = "text/css"
	case request.Kind == "Document" && extension == "":
		kind = "text/html"
	}
	if kind, _, _ = strings.Cut(kind, ";"); strings.HasPrefix(kind, "text/") && utf8.Valid(body) {
		kind += "; charset=utf-8"
	}
	return kind
}

// Problem says why an answer is of no use to the page, if it is not.
func Problem(request Request, answer Answer) error {
	address, _, _ := strings.Cut(request.URL, "?")
	switch extension := path.Ext(address); {
	case answer.Status >= http.StatusBadRequest:
		return fmt.Errorf("%d %s", answer.Status, http.StatusText(answer.Status))
	case request.Kind == "Script" && strings.HasPrefix(address, FolderOrigin) && (extension == ".ts" || extension == ".tsx" || extension == ".jsx"):
		return errors.New("a browser cannot run this file as it is; start the project's dev server, and boot its URL")
	}
	return nil
}
