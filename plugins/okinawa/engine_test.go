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

// engine answers as an unmodified Okinawa app does, quirks included, and shares
// no code with the inapp library. checkQuirks holds it against the real one.
type engine struct {
	t       *testing.T
	address string
	server  *http.Server

	mu sync.Mutex
	// old is the build with seven tools, and no camera for a view. It drops unknown arguments.
	old bool
	// stalled has stopped rendering; frozen does not even answer.
	stalled, frozen bool
	// stallAt names a tool whose call finds the app stalled.
	stallAt string
	// missing answers that many calls with 404.
	missing int
	size    image.Point
	// frameTime lies between frames, and encoding a picture adds encodeTime.
	frameTime, encodeTime time.Duration
	samples               []float64
	calls                 []string

	// queue is work for the end of the next frame.
	queue []func()
	// heldUntil has the time at which each injected key comes up.
	heldUntil map[string]time.Time
	// walked counts the frames that saw w down.
	walked int
	// blockedUntil is the zero time for a block without a deadline, and nil for none.
	blockedUntil *time.Time
}

type object = map[string]any

// startEngine listens on a free port.
func startEngine(t *testing.T) *engine {
	e := &engine{
		t: t, address: "127.0.0.1:0", size: image.Pt(64, 48), frameTime: time.Second / 60,
		samples: slices.Repeat([]float64{16.7}, 300), heldUntil: map[string]time.Time{},
	}
	e.start()
	go func() {
		for e.t.Context().Err() == nil {
			time.Sleep(e.frame())
		}
	}()
	return e
}

// frame reads the keys and then does the queued work, and returns the time until the next.
func (e *engine) frame() time.Duration {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.stalled {
		if time.Now().Before(e.heldUntil["w"]) {
			e.walked++
		}
		queue := e.queue
		e.queue = nil
		for _, work := range queue {
			work()
		}
	}
	return e.frameTime
}

// unlocked waits for a time or, if it is not nil, for done.
func (e *engine) unlocked(wait time.Duration, done <-chan object) object {
	e.mu.Unlock()
	defer e.mu.Lock()
	select {
	case value := <-done:
		return value
	case <-time.After(wait):
	case <-e.t.Context().Done():
	}
	return object{"error": "timed out (is the app rendering?)"}
}

// onLoop leaves the work in the queue when it gives up on it.
func (e *engine) onLoop(work func() object) object {
	done := make(chan object, 1)
	e.queue = append(e.queue, func() { done <- work() })
	return e.unlocked(5*time.Second, done)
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
		maps.DeleteFunc(tools, func(name, _ string) bool {
			return slices.Contains([]string{"mouse", "input", "quit", "console", "config", "get_performance", "spawn"}, name)
		})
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
	reply := object{"jsonrpc": "2.0", "id": request.ID}
	e.mu.Lock()
	status := http.StatusOK
	switch {
	case e.frozen:
		e.unlocked(time.Hour, nil)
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
		reply["result"] = e.call(request.Params.Name, request.Params.Arguments)
	default:
		reply["error"] = object{"code": -32601, "message": "Method not found"}
	}
	e.mu.Unlock()

	w.Header().Set("Content-Type", "application/json")
	if w.WriteHeader(status); status == http.StatusOK {
		_ = json.NewEncoder(w).Encode(reply)
	}
}

func textResult(text string, isError bool) object {
	return object{"content": []object{{"type": "text", "text": text}}, "isError": isError}
}

func pretty(value object) string {
	indented, _ := json.MarshalIndent(value, "", "  ")
	return string(indented)
}

func (e *engine) call(name string, args object) object {
	given, _ := json.Marshal(args)
	e.calls = append(e.calls, name+" "+string(given))
	e.stalled = e.stalled || name == e.stallAt
	takes, offered := e.tools()[name]
	for argument := range args {
		if !e.old && !slices.Contains(strings.Fields(takes), argument) {
			return textResult(name+": no such argument: "+argument+". It takes: "+takes, true)
		}
	}
	switch {
	case !offered:
		return textResult("unknown tool: "+name, true)
	case name == "view_frame":
		return e.viewFrame()
	case name == "press_key":
		return e.press([]any{args["key"]}, args["duration_ms"].(float64))
	case name == "press_keys":
		return e.press(args["keys"].([]any), args["duration_ms"].(float64))
	case name == "spawn":
		return textResult(fmt.Sprintf(`spawned a %v at {"x":1}`, args["kind"]), false)
	}
	value := e.onLoop(func() object { return e.work(name, args) })
	switch failure, failed := value["error"].(string); {
	case name == "quit" && failed:
		return textResult("quit: "+failure, true)
	case name == "quit":
		return textResult("closing", false)
	case name == "view" && failed && !e.old:
		return textResult(failure, true)
	}
	return textResult(pretty(value), false)
}

func (e *engine) viewFrame() object {
	encoded := e.onLoop(func() object {
		e.unlocked(e.encodeTime, nil)
		file, _ := tool.EncodePNG(image.NewGray(image.Rectangle{Max: e.size}))
		return object{"type": "image", "mimeType": "image/png", "data": file}
	})
	if encoded["error"] != nil {
		return textResult("view_frame: capture failed", true)
	}
	return object{"content": []object{encoded}}
}

func (e *engine) press(keys []any, ms float64) object {
	for _, key := range keys {
		if name := key.(string); name == "f13" || strings.ContainsAny(name, "_=,/") {
			return textResult("unknown key: "+name, true)
		}
	}
	duration := time.Duration(ms * float64(time.Millisecond))
	e.onLoop(func() object {
		for _, key := range keys {
			if name, until := strings.ToLower(key.(string)), time.Now().Add(duration); until.After(e.heldUntil[name]) {
				e.heldUntil[name] = until
			}
		}
		return nil
	})
	e.unlocked(duration+40*time.Millisecond, nil)
	return textResult(fmt.Sprintf("held keys for %vms\n%s", ms, pretty(e.onLoop(e.pose))), false)
}

func (e *engine) pose() object { return object{"position": object{"x": e.walked}} }

func (e *engine) work(name string, args object) object {
	switch {
	case name == "set_item_visible" && args["name"] != "tree":
		return object{"error": fmt.Sprint("item not found: ", args["name"])}
	case name == "config" && args["key"] == "net.timeout":
		return object{"error": "no such key: net.timeout"}
	case name == "console":
		return object{"line": args["line"], "output": []string{"done"}}
	case name == "view" && args["x"] != nil:
		e.walked = int(args["x"].(float64))
	case name == "input":
		e.setGate(args)
		return e.gate()
	case name == "get_state":
		state := e.pose()
		state["view"], state["fps"] = object{"camera": "orbit", "distance": 8}, 1/e.frameTime.Seconds()
		if state["window"] = (object{"width": e.size.X, "height": e.size.Y}); !e.old {
			state["input"] = e.gate()
		}
		return state
	case name == "get_performance" && args["samples"] == true:
		return object{"count": len(e.samples), "samples_ms": e.samples}
	case name == "get_performance":
		return object{"count": len(e.samples)}
	}
	return object{"ok": true}
}

func (e *engine) setGate(args object) {
	switch seconds, given := args["seconds"].(float64); {
	case args["enabled"] == true:
		e.blockedUntil = nil
	case args["enabled"] != false:
	case !given:
		e.blockedUntil = new(time.Now().Add(300 * time.Second))
	case seconds == 0:
		e.blockedUntil = &time.Time{}
	default:
		e.blockedUntil = new(time.Now().Add(time.Duration(seconds * float64(time.Second))))
	}
}

func (e *engine) gate() object {
	switch until := e.blockedUntil; {
	case until != nil && until.IsZero():
		return object{"user_input_enabled": false, "blocked_for_seconds": nil}
	case until != nil && time.Now().Before(*until):
		return object{"user_input_enabled": false, "blocked_for_seconds": time.Until(*until).Seconds()}
	}
	return object{"user_input_enabled": true}
}
