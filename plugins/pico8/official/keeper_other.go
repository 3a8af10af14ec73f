//go:build !unix

package official

import (
	"os"
	"os/exec"
)

// keeper has no work here: the host's job object ends a plugin's children with it.
type keeper struct{}

func startKeeper(string) (*keeper, error) { return &keeper{}, nil }
func (*keeper) start(cmd *exec.Cmd) error { return cmd.Start() }
func (*keeper) dismiss()                  {}

func killTree(process *os.Process) { _ = process.Kill() }
