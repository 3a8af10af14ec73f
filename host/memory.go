package host

import "github.com/playhead-dev/playhead/sdk/pluginpb"

// DefaultMemory is that of a [Config] with none.
const DefaultMemory = 3 << 30

// shareMemory keeps each plugin told of its part of the budget, until the host closes.
func (h *Host) shareMemory() {
	told := map[*process]uint64{}
	for {
		h.mu.Lock()
		shares, changed := h.memoryShares(), h.changed
		h.mu.Unlock()
		for p, bytes := range shares {
			if told[p] != bytes {
				p.control(&pluginpb.Control{Kind: &pluginpb.Control_Memory{Memory: &pluginpb.Memory{Bytes: bytes}}})
			}
		}
		told = shares
		select {
		case <-changed:
		case <-h.ctx.Done():
			return
		}
	}
}

// memoryShares gives equal parts to the stepped backends that have a session. Another gets what it would
// with one. The caller holds mu.
func (h *Host) memoryShares() map[*process]uint64 {
	inUse := map[*backend]bool{}
	for _, s := range h.sessions {
		if s.end == "" && s.backend.servesVerbs() {
			inUse[s.backend] = true
		}
	}
	shares := map[*process]uint64{}
	for _, b := range h.backends {
		parts := len(inUse)
		if !inUse[b] {
			parts++
		}
		if p := b.live(); p != nil && b.servesVerbs() {
			shares[p] = uint64(h.config.Memory) / uint64(parts)
		}
	}
	return shares
}
