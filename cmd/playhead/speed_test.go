package main

import (
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func (a *mcpAgent) timeOf(name string, args arguments) time.Duration {
	began := time.Now()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
	if err != nil || result.IsError {
		a.t.Fatalf("%s: %v, %v", name, result, err)
	}
	return time.Since(began)
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}
