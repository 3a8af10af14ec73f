package sdktest

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"google.golang.org/grpc/metadata"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

func checkStart(p *process) error {
	if p.Name != "" && p.description.Name != p.Name {
		return fmt.Errorf("it calls itself %q, so a host will not take it as %q; name its file playhead-plugin-%[1]s", p.description.Name, p.Name)
	}
	stranger := metadata.NewOutgoingContext(p.ctx, metadata.Pairs(pluginpb.SecretHeader, "wrong"))
	if _, err := p.api.Describe(stranger, &pluginpb.DescribeRequest{}); err == nil {
		return fmt.Errorf("it answered a request with a wrong secret; refuse any whose %s differs from %s", pluginpb.SecretHeader, pluginpb.SecretVariable)
	}
	return nil
}

func checkShutdown(p *process) error {
	s, err := p.openSession()
	if err == nil {
		err = s.abandon()
	}
	if err == nil {
		_, err = p.openSession() // one to be open at the end
	}
	if _, isSkip := errors.AsType[skip](err); err != nil && !isSkip {
		return err
	}
	if !p.stop(p.Patience) {
		return fmt.Errorf("it was still running %v after its standard input ended; exit then, as the host has gone", p.Patience)
	}
	files, _ := os.ReadDir(p.folder) // the plugin may have removed the folder too
	for _, file := range files {
		if file.Type() != os.ModeSocket {
			return fmt.Errorf("it left %s in the temporary folder; remove it before exiting", file.Name())
		}
	}
	return nil
}

func (s *session) abandon() error {
	if !slices.Contains(s.description.Actions, pluginpb.ActionAbandon) {
		return fmt.Errorf("its actions are [%s]; a backend with sessions must offer %s", strings.Join(s.description.Actions, ", "), pluginpb.ActionAbandon)
	}
	if _, err := s.do(request{name: pluginpb.ActionAbandon, isAction: true}); err != nil {
		return err
	}
	if s.events.find(s.Patience, s.id, func(e *pluginpb.Event) bool { return e.GetClosed() != nil }) == nil {
		return fmt.Errorf("the action %s sent no Closed event, so the host would count the session for ever", pluginpb.ActionAbandon)
	}
	return nil
}
