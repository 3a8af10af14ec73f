//go:build unix

package child

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// family is a shell with a child. Both hold their output open.
func family(output *os.File) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", "sleep 600 & echo up; wait")
	cmd.Stdout = output
	return cmd
}

func TestMain(m *testing.M) {
	if os.Getenv("CHILD_TEST_OWNER") == "" {
		os.Exit(m.Run())
	}
	folder, _ := NewFolder("test")
	process, _ := folder.Start(family(os.Stdout))
	fmt.Println("started")
	process.Wait()
}

// expectEnd starts something that prints some lines, ends it, and waits for all its tree to close the output.
func expectEnd(t *testing.T, lines int, start func(output *os.File) (end func())) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer read.Close()
	end := start(write)
	_, _ = write.Close(), read.SetReadDeadline(time.Now().Add(20*time.Second))
	output := bufio.NewReader(read)
	for range lines {
		if _, err := output.ReadString('\n'); err != nil {
			t.Fatal(err)
		}
	}
	if made, _ := os.ReadDir(temporary); len(made) != 1 || !strings.HasPrefix(made[0].Name(), "playhead-test-") {
		t.Fatalf("the temporary folder has %v", made)
	}
	end()
	if _, err := io.ReadAll(output); err != nil {
		t.Errorf("a process is still running: %v", err)
	}
	for late := time.Now().Add(20 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		if left, _ := os.ReadDir(temporary); len(left) == 0 {
			return
		} else if time.Now().After(late) {
			t.Fatalf("%v is left", left)
		}
	}
}

func TestRemovingAFolderEndsItsTrees(t *testing.T) {
	expectEnd(t, 2, func(output *os.File) func() {
		folder, err := NewFolder("test")
		for i := 0; i < 2 && err == nil; i++ {
			_, err = folder.Start(family(output))
		}
		if err != nil {
			t.Fatal(err)
		}
		return folder.Remove
	})
}

func TestAKilledOwnerLeavesNothing(t *testing.T) {
	expectEnd(t, 2, func(output *os.File) func() {
		cmd := exec.Command(os.Args[0])
		cmd.Env, cmd.Stdout = append(os.Environ(), "CHILD_TEST_OWNER=1"), output
		owner, err := Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		return owner.Kill
	})
}

func TestTheLastOutputExplainsAnExit(t *testing.T) {
	var tail Tail
	cmd := exec.Command("/bin/sh", "-c", "yes | head -c 100000; echo no display; exit 3")
	cmd.Stdout = &tail
	process, err := Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	if code, text := process.Stop(time.Minute).ExitCode(), tail.String(); code != 3 || len(text) != tailSize || !strings.HasSuffix(text, "no display\n") {
		t.Errorf("it exited with %d, after %d bytes", code, len(text))
	}
}
