package sdktest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

func schemaOf(t *pluginpb.Tool) (*jsonschema.Schema, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(t.InputSchema), &schema); err != nil {
		return nil, fmt.Errorf("the schema of %s cannot be read: %w", t.Name, err)
	}
	if schema.Type != "object" {
		return nil, fmt.Errorf(`the schema of %s must have "type": "object"`, t.Name)
	}
	return &schema, nil
}

func checkSchemas(p *process) error {
	if len(p.description.Tools) == 0 {
		return errors.New("it has no tools")
	}
	if err := p.description.CheckNames(); err != nil {
		return fmt.Errorf("it %w", err)
	}
	for _, t := range p.description.Tools {
		if strings.TrimSpace(t.Description) == "" {
			return fmt.Errorf("%s has no description; say in a sentence what it does", t.Name)
		}
		schema, err := schemaOf(t)
		if err == nil {
			err = checkPlain(t.Name, schema)
		}
		if err != nil {
			return err
		}
		if _, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true}); err != nil {
			return fmt.Errorf("the schema of %s is not sound: %w", t.Name, err)
		}
	}
	return nil
}

// checkPlain refuses the parts of JSON Schema that some clients mishandle.
func checkPlain(path string, schema *jsonschema.Schema) error {
	plainTypes := []string{"string", "integer", "number", "boolean", "array", "object"}
	if schema == nil || !slices.Contains(plainTypes, schema.Type) || schema.Ref != "" || len(schema.AnyOf)+len(schema.OneOf)+len(schema.AllOf) > 0 {
		return fmt.Errorf("%s must have one plain type, with no list of types, anyOf, oneOf, allOf or $ref", path)
	}
	if schema.Type == "array" {
		return checkPlain(path+"[]", schema.Items)
	}
	for _, name := range schema.Required {
		if schema.Properties[name] == nil {
			return fmt.Errorf("%s requires %s, which is not one of its properties", path, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		if err := checkPlain(path+"."+name, schema.Properties[name]); err != nil {
			return err
		}
	}
	return nil
}

// mistake is a call that must be refused, in words that include culprit.
type mistake struct {
	request
	culprit string
}

func checkErrors(p *process) error {
	// With a session, a refusal cannot be for want of one.
	sessionID := ""
	if s, err := p.openSession(); err == nil {
		sessionID = s.id
	}
	mistakes := []mistake{{request{name: "no_such_tool"}, "no_such_tool"}}
	for _, t := range p.description.Tools {
		schema, err := schemaOf(t)
		if err != nil {
			return err
		}
		mistakes = append(mistakes, mistakesFor(t.Name, schema, sessionID)...)
	}
	for _, m := range mistakes {
		result, err := p.exchange(m.request)
		switch {
		case err != nil:
			return err
		case !result.IsError:
			return fmt.Errorf("%v was accepted; refuse it with is_error and a line that says why", m.request)
		case !strings.Contains(result.Text, m.culprit):
			return fmt.Errorf("%v was refused with %.200q, which does not name %s", m.request, result.Text, m.culprit)
		}
	}
	return nil
}

func mistakesFor(name string, schema *jsonschema.Schema, sessionID string) (mistakes []mistake) {
	if schema.Properties["session_id"] == nil {
		sessionID = ""
	}
	add := func(arguments, culprit string) {
		// A required argument that is missing is as good a reason as any.
		if len(schema.Required) > 0 && culprit != "no_such_argument" {
			culprit = ""
		}
		mistakes = append(mistakes, mistake{request{name: name, sessionID: sessionID, arguments: arguments}, culprit})
	}
	add(`{"no_such_argument":1}`, "no_such_argument")
	add(`[1]`, "")
	if len(schema.Required) > 0 {
		add(`{}`, "")
	}
	for _, property := range slices.Sorted(maps.Keys(schema.Properties)) {
		switch p := schema.Properties[property]; {
		case p == nil || p.Type == "object":
		case p.Maximum != nil:
			add(fmt.Sprintf(`{%q:%.0f}`, property, *p.Maximum+1), property)
			fallthrough
		default:
			add(fmt.Sprintf(`{%q:{"wrong":[]}}`, property), property)
		}
	}
	if sessionID != "" {
		mistakes = append(mistakes, mistake{request{name: name, sessionID: "s0", arguments: `{"session_id":"s0"}`}, ""})
	}
	return mistakes
}

// shortTime lets slow work get under way.
const shortTime = 50 * time.Millisecond

func checkCancellation(p *process) error {
	slow := p.Slow
	if slow.Tool == "" && p.isLockstep() {
		slow = Call{"play", map[string]any{"steps": slices.Repeat([]any{map[string]int{"frames": 36_000}}, 200)}}
	}
	if slow.Tool == "" {
		return skip("no slow call was given")
	}
	for _, ending := range []request{{cancelAfter: shortTime, time: time.Hour}, {time: shortTime}} {
		s, err := p.openSession()
		r := slow.on("")
		if _, isSkip := errors.AsType[skip](err); err == nil {
			r.sessionID = s.id
		} else if !isSkip {
			return err
		}
		r.cancelAfter, r.time = ending.cancelAfter, ending.time
		began := time.Now()
		result, err := p.exchange(r)
		if err != nil {
			return err
		}
		if strings.HasPrefix(result.Text, "bad arguments") || strings.Contains(result.Text, "no such argument") || p.tool(slow.Tool) == nil {
			return fmt.Errorf("the slow call, %v, was refused: %.300s", r, result.Text)
		}
		if r.cancelAfter > 0 && time.Since(began) < r.cancelAfter {
			return skip(slow.Tool + " was over before it could be cancelled; give a slower call")
		}
	}
	return nil
}
