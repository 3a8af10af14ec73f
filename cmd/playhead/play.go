package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/cli/browser"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/host/store"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/viewer"
)

type playCmd struct {
	gameFlags
	NoBrowser bool `help:"Only print the link."`
}

func (c *playCmd) Run(ctx context.Context, flags *hostFlags) error {
	if !flags.Viewer {
		return errors.New("play needs the viewer; leave out --no-viewer and PICO8_MCP_VIEWER")
	}
	flags.stateDir = stateFolder()
	h, stop, err := flags.startViewed(ctx)
	if err != nil {
		return err
	}
	defer stop()
	sessionID, err := openGame(ctx, h, c.gameFlags)
	if err != nil {
		return err
	}
	link := viewer.PlayLink(h.Status().ViewerURL, sessionID)
	fmt.Printf("Play at %s\nPress Ctrl-C to stop.\n", link)
	if !c.NoBrowser {
		go func() { // it may wait for the browser to close
			if err := browser.OpenURL(viewer.OwnerLink(link)); err != nil {
				fmt.Fprintf(os.Stderr, "No browser opened (%v); follow the link yourself.\n", err)
			}
		}()
	}
	<-ctx.Done()
	if h.IsStored(sessionID) {
		fmt.Printf("\nYour play is stored. Go on with it by: playhead play %s\n", sessionID)
	}
	return nil
}

// openGame returns a session from the backend that claims the game, or else from the first that can open it.
func openGame(ctx context.Context, h *host.Host, game gameFlags) (sessionID string, err error) {
	if _, err := os.Stat(game.Game); err != nil && store.Number(game.Game) > 0 {
		return game.Game, h.Resume(ctx, game.Game)
	}
	arguments, _ := json.Marshal(map[string]string{"path": game.Game}) // plain data
	backends := h.Offering(sdk.ActionOpen)
	if claimant, err := h.BackendFor(game.Game, game.Backend); err == nil {
		backends = []string{claimant}
	} else if backends = slices.DeleteFunc(backends, h.ClaimsGames); game.Backend != "" || len(backends) == 0 && len(h.Offering(sdk.ActionOpen)) > 0 {
		return "", err
	}
	if len(backends) == 0 {
		return "", errors.New("none of the running backends opens games from files; choose one that does with --backends")
	}
	for _, backend := range backends {
		result := h.Act(ctx, backend, "", sdk.ActionOpen, arguments)
		// A game that fails as it starts still has a session, where the viewer shows its error.
		var opened struct {
			SessionID string `json:"session_id"`
		}
		if json.Unmarshal([]byte(result.Text), &opened) == nil && opened.SessionID != "" {
			return opened.SessionID, nil
		}
		err = errors.Join(err, errors.New(result.Text))
	}
	return "", err
}
