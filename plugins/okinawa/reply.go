package okinawa

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// maxPixels is twice an 8K frame.
	maxPixels = 64 << 20
	// maxPreamble is how far into a reply its JSON may start.
	maxPreamble = 1000
)

// timedOut must not match a name that a refusal repeats, such as "net.timeout".
var timedOut = regexp.MustCompile(`(?i)^(\w+:? ){0,3}time(d)?[ -]?out($|[ :;,)]|\.$)`)

// reply is what an app answered, made regular.
type reply struct {
	text string
	// object is always a JSON object. Plain text becomes {"text": ...}.
	object   json.RawMessage
	pictures [][]byte
	// failure marks an extra tool that ran, and reports in JSON that its work failed.
	failure bool
}

// readReply turns both of an app's ways of failing into errors.
func readReply(result *mcp.CallToolResult) (*reply, error) {
	r := &reply{failure: result.IsError}
	var texts []string
	for _, block := range result.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			texts = append(texts, block.Text)
		case *mcp.ImageContent:
			r.pictures = append(r.pictures, block.Data)
		}
	}
	text := strings.TrimSpace(strings.ToValidUTF8(strings.Join(texts, "\n"), "\uFFFD"))
	r.text, r.object = text, objectAtEnd(text)

	var failed struct{ Error string }
	switch _ = json.Unmarshal(r.object, &failed); { // any other shape is no such failure
	case failed.Error != "":
		return nil, errors.New(failed.Error)
	case result.IsError && len(r.object) < max(1, len(text)):
		return nil, errors.New(cmp.Or(text, "the app failed without saying why"))
	case text == "":
		r.object = []byte("{}")
	case r.object == nil:
		r.object = textObject(text)
	}
	return r, nil
}

func textObject(text string) json.RawMessage {
	object, _ := json.Marshal(map[string]string{"text": text}) // a string always encodes
	return object
}

// objectAtEnd finds the JSON object that ends a text, as the pose ends a key
// press's line. It returns nil if there is none.
func objectAtEnd(text string) json.RawMessage {
	for i, char := range text[:min(len(text), maxPreamble)] {
		if char == '{' && json.Valid([]byte(text[i:])) {
			return json.RawMessage(text[i:])
		}
	}
	return nil
}

// toResult takes what [visit.ask] returns.
func toResult(r *reply, err error) (*tool.Result, error) {
	if err != nil {
		return nil, err
	}
	pictures := make([]image.Image, len(r.pictures))
	for i, file := range r.pictures {
		if pictures[i], err = decodePNG(file); err != nil {
			return nil, err
		}
	}
	if r.failure {
		return tool.Failure(r.object, pictures...)
	}
	return tool.JSON(r.object, pictures...)
}

// sizeOfPNG reads only the file's header.
func sizeOfPNG(file []byte) (tool.Size, error) {
	config, err := png.DecodeConfig(bytes.NewReader(file))
	switch {
	case err != nil:
		return tool.Size{}, fmt.Errorf("the app's picture is not a PNG file: %w", err)
	case config.Width > maxPixels/config.Height:
		return tool.Size{}, fmt.Errorf("the app's picture is %d by %d, over %d megapixels; make its window smaller", config.Width, config.Height, maxPixels>>20)
	}
	return tool.Size{Width: config.Width, Height: config.Height, Scale: 1}, nil
}

func decodePNG(file []byte) (image.Image, error) {
	if _, err := sizeOfPNG(file); err != nil {
		return nil, err
	}
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("the app's picture is damaged: %w", err)
	}
	return picture, nil
}
