package host

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// verbFamily names the game_* tools as a backend's name does its own.
var verbFamily = strings.TrimSuffix(pluginpb.VerbPrefix, "_")

// verbOffers returns the game_* tools, which belong to no one backend.
func verbOffers() (offers []offer) {
	for _, verb := range verbs.All() {
		t, schema := verb.Tool, verb.Tool.Schema()
		offers = append(offers, offer{
			listing: listing(pluginpb.VerbPrefix+t.Name, t.Description, schema, t.ReadOnly, t.Destructive),
			name:    t.Name, onSession: schema.Properties["session_id"] != nil, verb: &verb,
		})
	}
	return offers
}

// invokeVerb takes a game_* tool to the backend that claims its game or has its session.
func (h *Host) invokeVerb(ctx context.Context, in *invocation) *tool.Result {
	var b *backend
	var err error
	switch {
	case in.onSession:
		b, err = h.ownerOf(in)
	case in.name != verbs.Sessions.Name:
		path, named := stringArgument(in.arguments, "path"), stringArgument(in.arguments, "backend")
		b, err = h.claimant(in.root, path, named)
	}
	if b == nil {
		// No plugin will see the arguments, and a fault in them is the first thing to say.
		if checked := in.verb.Tool.Run(ctx, &tool.Call{Name: in.label}, in.arguments); checked.IsError {
			return checked
		} else if err != nil {
			return tool.Refusal(err)
		}
		return h.listSessions(ctx, in)
	}
	if !slices.Contains(b.description.Verbs, in.name) {
		return tool.Refusal(fmt.Errorf("the %s backend has no %s; %s", b.Name, in.label, verbs.Generic.Fill(cmp.Or(in.verb.Instead, "TOOL_boot says what it can do"))))
	}
	result := b.invoke(ctx, in)
	if in.name == verbs.Shutdown.Name && !result.IsError {
		return h.listSessions(ctx, in)
	}
	return result
}

// ownerOf returns the backend of the session that an invocation is for.
func (h *Host) ownerOf(in *invocation) (*backend, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if s := h.sessionFor(in); s != nil {
		in.sessionID = s.id
		return s.backend, nil
	}
	advice := "start one with " + pluginpb.VerbPrefix + verbs.Boot.Name
	var own []string
	for _, s := range h.sessionsOf(in) {
		own = append(own, s.id)
	}
	if len(own) > 0 {
		advice = "yours are " + strings.Join(own, ", ")
	}
	switch other := h.sessions[in.sessionID]; {
	case other != nil:
		return nil, fmt.Errorf("session %s is not a stepped game; use the %s_* tools on it", other.id, other.backend.Name)
	case in.sessionID != "":
		return nil, fmt.Errorf("there is no open session %.40q; %s", in.sessionID, advice)
	case in.client == "":
		return nil, tool.BadArguments("session_id is required, as this client has no MCP session to be known by: give the one from %s%s", pluginpb.VerbPrefix, verbs.Boot.Name)
	}
	return nil, fmt.Errorf("there is no session yet; %s", advice)
}

// sessionsOf returns the open ones of an invocation's client that it could reach, oldest first. The
// caller holds mu.
func (h *Host) sessionsOf(in *invocation) (own []*session) {
	for _, s := range h.sessions {
		if in.client != "" && s.open.Client == in.client && s.end == "" && in.reaches(s.backend) {
			own = append(own, s)
		}
	}
	slices.SortFunc(own, func(a, b *session) int { return a.number - b.number })
	return own
}

// listSessions joins the lists of the backends on which a client has any.
func (h *Host) listSessions(ctx context.Context, in *invocation) *tool.Result {
	h.mu.Lock()
	own := h.sessionsOf(in)
	h.mu.Unlock()
	rows, asked := map[string]json.RawMessage{}, map[*backend]bool{}
	list := []json.RawMessage{}
	for _, s := range own {
		if !asked[s.backend] {
			asked[s.backend] = true
			result := s.backend.invoke(ctx, &invocation{
				name: verbs.Sessions.Name, label: in.label, verb: in.verb, client: in.client, root: in.root, began: in.began,
			})
			var listed struct{ Sessions []json.RawMessage }
			_ = json.Unmarshal([]byte(result.Text), &listed) // a plugin that is down lists none
			for _, row := range listed.Sessions {
				rows[namedSession(row)] = row
			}
		}
		row, isListed := rows[s.id]
		if !isListed {
			row, _ = tool.Obj("session_id", s.id, "state", "loading", "backend", s.backend.Name).MarshalJSON() // plain data
		}
		list = append(list, row)
	}
	result, err := tool.JSON(tool.Obj("sessions", list))
	if err != nil {
		return tool.Refusal(err)
	}
	return result
}
