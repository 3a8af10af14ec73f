package okinawa

import (
	"encoding/json"
	"fmt"
	"image"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

var engineTools = map[string]string{
	"view_frame": "", "screenshot": "path", "press_key": "key duration_ms", "press_keys": "keys duration_ms",
	"mouse": "action x y dx dy to_x to_y steps button notches", "view": "camera x y z yaw_deg pitch_deg distance",
	"set_item_visible": "name visible prefix", "console": "line", "config": "key value prefix",
	"get_performance": "samples", "input": "enabled seconds", "get_state": "", "quit": "", "spawn": "kind",
}

// engine answers as an unmodified Okinawa app does, quirks included. It shares
// no code with the inapp library.
type engine struct {
	t       *testing.T
	address string
	server  *http.Server

	mu sync.Mutex
	// old is a build without mouse, input, quit and a view's camera. It drops
	// unknown arguments.
	old bool
	// stalled has stopped rendering; frozen does not even answer.
	stalled, frozen bool
	// missing answers that many calls with 404.
	missing int
	size    image.Point
	samples []float64
	calls   []string
}

type object = map[string]any

// startEngine listens on a free port.
func startEngine(t *testing.T) *engine {
	e := &engine{t: t, address: "127.0.0.1:0", size: image.Pt(64, 48), samples: slices.Repeat([]float64{16.7}, 300)}
	e.start()
	return e
}

func (e *engine) start() {
	listener, err := net.Listen("tcp", e.address)
	if err != nil {
		e.t.Fatal(err)
	}
	server := &http.Server{Handler: e}
	e.set(func() { e.address, e.server = listener.Addr().String(), server })
	go func() { _ = server.Serve(listener) }()
	e.t.Cleanup(func() { _ = server.Close() })
}

func (e *engine) stop() { _ = e.server.Close() }

func (e *engine) set(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
}

// received are the calls of a tool, each as its arguments.
func (e *engine) received(name string) (arguments []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, call := range e.calls {
		if given, ok := strings.CutPrefix(call, name+" "); ok {
			arguments = append(arguments, given)
		}
	}
	return arguments
}

func (e *engine) tools() map[string]string {
	tools := maps.Clone(engineTools)
	if e.old {
		maps.DeleteFunc(tools, func(name, _ string) bool { return name == "mouse" || name == "input" || name == "quit" })
		tools["view"] = strings.TrimPrefix(tools["view"], "camera ")
	}
	return tools
}

func (e *engine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		ID     any
		Method string
		Params struct {
			ProtocolVersion, Name string
			Arguments             object
		}
	}
	_ = json.NewDecoder(r.Body).Decode(&request)
	reply, wait := object{"jsonrpc": "2.0", "id": request.ID}, time.Duration(0)
	e.mu.Lock()
	status := http.StatusOK
	switch {
	case e.frozen:
		wait = time.Hour
	case r.Method != http.MethodPost || r.URL.Path != "/mcp":
		status = http.StatusNotFound
	case request.ID == nil:
		status = http.StatusAccepted
	case request.Method == "initialize":
		w.Header().Set("Mcp-Session-Id", "okinawa-mcp")
		reply["result"] = object{"protocolVersion": request.Params.ProtocolVersion, "capabilities": object{"tools": object{}}, "serverInfo": object{"name": "okinawa"}}
	case request.Method == "tools/list":
		var tools []object
		for name, takes := range e.tools() {
			properties := object{}
			for argument := range strings.FieldsSeq(takes) {
				properties[argument] = object{}
			}
			tools = append(tools, object{"name": name, "inputSchema": object{"type": "object", "properties": properties, "additionalProperties": false}})
		}
		reply["result"] = object{"tools": tools}
	case request.Method == "tools/call" && e.missing > 0:
		e.missing, status = e.missing-1, http.StatusNotFound
	case request.Method == "tools/call":
		reply["result"], wait = e.call(request.Params.Name, request.Params.Arguments)
	default:
		reply["error"] = object{"code": -32601, "message": "Method not found"}
	}
	e.mu.Unlock()

	select {
	case <-time.After(wait):
	case <-e.t.Context().Done():
	}
	w.Header().Set("Content-Type", "application/json")
	if w.WriteHeader(status); status == http.StatusOK {
		_ = json.NewEncoder(w).Encode(reply)
	}
}

func (e *engine) call(name string, args object) (result object, wait time.Duration) {
	given, _ := json.Marshal(args)
	e.calls = append(e.calls, name+" "+string(given))
	text := func(text string) object { return object{"content": []object{{"type": "text", "text": text}}} }
	failure := func(line string) object { return object{"content": text(line)["content"], "isError": true} }
	pretty := func(value object) string {
		indented, _ := json.MarshalIndent(value, "", "  ")
		return string(indented)
	}
	takes, offered := e.tools()[name]
	for argument := range args {
		if !e.old && !slices.Contains(strings.Fields(takes), argument) {
			return failure(name + ": no such argument: " + argument + ". It takes: " + takes), 0
		}
	}
	pose, view := object{"position": object{"x": 1}}, object{"camera": "orbit", "distance": 8}
	value := object{"ok": true}
	switch {
	case !offered:
		return failure("unknown tool: " + name), 0
	case e.stalled:
		return text(pretty(object{"error": "timeout"})), 5 * time.Second
	case name == "view_frame":
		file, _ := tool.EncodePNG(image.NewGray(image.Rectangle{Max: e.size}))
		return object{"content": []object{{"type": "image", "mimeType": "image/png", "data": file}}}, 0
	case name == "press_key" && args["key"] == "f13":
		return failure("unknown key: f13"), 0
	case name == "press_key" || name == "press_keys":
		return text("pressed {keys}\n" + pretty(pose)), time.Duration(args["duration_ms"].(float64) * float64(time.Millisecond))
	case name == "quit":
		return text("closing"), 0
	case name == "spawn":
		return text(fmt.Sprintf(`spawned a %v at {"x":1}`, args["kind"])), 0
	case name == "set_item_visible" && args["name"] != "tree":
		value = object{"error": "item not found"}
	case name == "config" && args["key"] == "net.timeout":
		value = object{"error": "unknown key net.timeout"}
	case name == "console":
		value = object{"line": args["line"], "output": []string{"done"}}
	case name == "get_state":
		value = object{"view": view}
	case name == "get_performance":
		if value = (object{"count": len(e.samples)}); args["samples"] == true {
			value["samples_ms"] = e.samples
		}
	}
	return text(pretty(value)), 0
}
