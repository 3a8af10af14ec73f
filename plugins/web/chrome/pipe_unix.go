//go:build unix

package chrome

import (
	"os"
	"os/exec"
)

// givePipes passes the browser's ends of the pipes as its descriptors 3 and 4.
func givePipes(cmd *exec.Cmd, input, output *os.File) { cmd.ExtraFiles = []*os.File{input, output} }
