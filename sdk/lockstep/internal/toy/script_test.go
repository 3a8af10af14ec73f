package toy_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net"
	"os"
	"strings"
	"time"
)

// remoteOptions are the boot arguments of an engine that runs in another process, and cannot save.
type remoteOptions struct {
	BootMS     int  `json:"boot_ms"`
	FrameUS    int  `json:"frame_us"`
	PatienceMS int  `json:"patience_ms" doc:"How long it may be silent."`
	Wanders    bool `json:"wanders" doc:"It does not repeat."`
	// Tally is a file that gets a line for each message, with the process's id.
	Tally string `json:"tally"`
}

type message struct {
	Do      string
	Seed    uint32
	Options remoteOptions
	Spans   []struct {
		Frames int
		Input  json.RawMessage
	}
	Expressions, Until, Watch []string
	Code                      string
	EachFrame                 bool `json:"each_frame"`
	Lenient                   bool
	MS                        int
}

type reply = map[string]any

// script is that engine. Right moves x, left takes it back, and past sums up all input.
type script struct {
	remoteOptions
	x    int
	past uint32
}

func serveScript() {
	conn, err := net.Dial("tcp", "127.0.0.1:"+os.Getenv("PLAYHEAD_PORT"))
	if err != nil {
		panic(err)
	}
	fmt.Fprintln(conn, os.Getenv("PLAYHEAD_SECRET"))
	var s script
	for decoder, out := json.NewDecoder(conn), bufio.NewWriter(conn); ; out.Flush() {
		var m message
		if decoder.Decode(&m) != nil {
			return
		}
		if m.Do == "boot" {
			s.remoteOptions = m.Options
		}
		if tally, err := os.OpenFile(s.Tally, os.O_APPEND|os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
			fmt.Fprintln(tally, os.Getpid(), m.Do)
			tally.Close()
		}
		_ = json.NewEncoder(out).Encode(s.answer(m))
		if m.Do == "picture" {
			pixels := make([]byte, 16*16*4)
			copy(pixels, fmt.Sprint(s.x, s.past))
			_, _ = out.Write(pixels[:16*16*3])
		}
	}
}

func (s *script) answer(m message) reply {
	switch m.Do {
	case "boot":
		time.Sleep(time.Duration(s.BootMS) * time.Millisecond)
		s.past = m.Seed
		return reply{"buttons": []string{"left", "right"}, "digest": s.past, "megabytes": 10,
			"can": strings.Fields("evaluate edit digest batch player2 keys text mouse mouse_by touches axes")}
	case "run":
		return s.run(m)
	case "picture":
		return reply{"width": 16, "height": 16, "format": "rgb", "bytes": 16 * 16 * 3}
	case "evaluate":
		return reply{"values": s.evaluate(m.Expressions)}
	}
	if _, err := fmt.Sscanf(m.Code, "x=%d", &s.x); err != nil {
		return reply{"refuse": "code is x=N", "malformed": true}
	}
	return reply{}
}

func (s *script) run(m message) reply {
	began, frames := time.Now(), 0
	var digests, samples, until []reply
spans:
	for _, span := range m.Spans {
		for range span.Frames {
			frames++
			s.step(string(span.Input))
			time.Sleep(time.Until(began.Add(time.Duration(frames*s.FrameUS) * time.Microsecond)))
			digests, until = append(digests, reply{"frame": frames, "sum": s.past + uint32(s.x)}), s.evaluate(m.Until)
			if m.EachFrame {
				samples = append(samples, reply{"frame": frames, "values": s.evaluate(m.Watch)})
			}
			for _, value := range until {
				if value["value"] == true || value["error"] != nil && !m.Lenient {
					break spans
				}
			}
			if m.MS > 0 && time.Since(began) > time.Duration(m.MS)*time.Millisecond {
				break spans
			}
		}
	}
	if len(m.Watch) > 0 && !m.EachFrame {
		samples = []reply{{"frame": frames, "values": s.evaluate(m.Watch)}}
	}
	return reply{"frames": frames, "digests": digests, "digest": s.past + uint32(s.x), "until": until, "samples": samples}
}

func (s *script) step(input string) {
	if input == "" {
		input = "{}"
	}
	s.past = s.past*31 + crc32.ChecksumIEEE([]byte(input))
	s.x += strings.Count(input, `"right"`) - strings.Count(input, `"left"`)
	if s.Wanders {
		s.x += rand.IntN(1000)
	}
}

// evaluate knows x, past, x>N, and 1==N.
func (s *script) evaluate(expressions []string) (values []reply) {
	for _, expression := range expressions {
		var n int
		value, isKnown := map[string]any{"x": s.x, "past": s.past}[expression]
		if _, err := fmt.Sscanf(expression, "x>%d", &n); err == nil {
			value, isKnown = s.x > n, true
		} else if _, err := fmt.Sscanf(expression, "1==%d", &n); err == nil {
			value, isKnown = n == 1, true
		}
		if values = append(values, reply{"value": value}); !isKnown {
			values[len(values)-1] = reply{"error": "no such value"}
		}
	}
	return values
}
