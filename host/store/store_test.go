package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func create(t testing.TB, s *Store) *Session {
	t.Helper()
	session, err := s.Create(0, About{Backend: "toy", Root: "/game"}, Holder{PID: 7})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return session
}

func entries(texts ...string) (all [][]byte) {
	for _, text := range texts {
		all = append(all, []byte(text))
	}
	return all
}

// resumed closes the session again, and returns its entries as one text.
func resumed(t testing.TB, s *Store, id string, more ...string) (string, error) {
	t.Helper()
	session, opened, err := s.Resume(id, Holder{})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if more != nil {
		session.Record(entries(more...), false)
	}
	return string(bytes.Join(opened.Entries, []byte(" "))), opened.Damage
}

func TestALogCutAnywhereOpensWithItsWholeRecords(t *testing.T) {
	s := At(t.TempDir())
	session := create(t, s)
	session.Record(entries("a"), false)
	first := session.size
	session.Record(entries("b", "c"), false)
	session.Close()
	log, _ := os.ReadFile(session.path("log"))
	for size := first; size < int64(len(log)); size++ {
		for _, tail := range [][]byte{nil, make([]byte, 100)} { // a crash may leave zeros
			_ = os.WriteFile(session.path("log"), slices.Concat(log[:size], tail), fileMode)
			if got, damage := resumed(t, s, session.ID, "d"); got != "a" || damage != nil {
				t.Fatalf("cut to %d bytes, it has %q, %v", size, got, damage)
			}
			if got, _ := resumed(t, s, session.ID); got != "a d" {
				t.Fatalf("cut to %d bytes and added to, it has %q", size, got)
			}
		}
	}
}

func TestDamageIsSaidAndTheLogIsKept(t *testing.T) {
	s := At(t.TempDir())
	session := create(t, s)
	for _, text := range []string{"one", "two", "three"} {
		session.Record(entries(text), false)
	}
	session.Close()
	log, _ := os.ReadFile(session.path("log"))
	log = bytes.Replace(log, []byte("two"), []byte("too"), 1)
	_ = os.WriteFile(session.path("log"), log, fileMode)
	if got, damage := resumed(t, s, session.ID); got != "one" || damage == nil || !holds(session.path("log.damaged"), log) {
		t.Errorf("it has %q, %v", got, damage)
	}
}

func TestLargeEntriesAreSharedAndGoWithTheirLastSession(t *testing.T) {
	s, large := At(t.TempDir()), strings.Repeat("x", leastBlob)
	a, b := create(t, s), create(t, s)
	a.Record(entries(large), false)
	b.Record(entries("small", large), false)
	blobOf := func(session *Session) fs.FileInfo {
		blobs, _ := os.ReadDir(session.path("blobs"))
		if len(blobs) != 1 {
			return nil
		}
		info, _ := blobs[0].Info()
		return info
	}
	if !os.SameFile(blobOf(a), blobOf(b)) {
		t.Error("each has a copy")
	}
	a.Remove()
	b.Close()
	if got, _ := resumed(t, s, b.ID); got != "small "+large {
		t.Errorf("it has %.20q", got)
	}
	b, _, _ = s.Resume(b.ID, Holder{})
	b.Record(entries("anew"), true)
	b.Close()
	if got, _ := resumed(t, s, b.ID); got != "anew" || blobOf(b) != nil {
		t.Errorf("replaced, it has %.20q and %v", got, blobOf(b))
	}
}

func TestWhatTheDiskRefusesIsWrittenOnceItCan(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no full disk to hand")
	}
	s := At(t.TempDir())
	session := create(t, s)
	session.Record(entries("a"), false)
	session.closeLog()
	session.log = full
	if session.Record(entries("b"), false); session.fault == nil || !strings.Contains(session.fault.Error(), "no space") {
		t.Errorf("the fault is %v", session.fault)
	}
	if err := session.Fault(); err != nil {
		t.Error(err)
	}
	session.Close()
	if got, _ := resumed(t, s, session.ID); got != "a b" {
		t.Errorf("it has %q", got)
	}
}

func TestASessionHasOneHolderAndAnIDThatIsNeverUsedAgain(t *testing.T) {
	s := At(t.TempDir())
	made := make([]*Session, 8)
	var making sync.WaitGroup
	for i := range made {
		making.Go(func() { made[i], _ = At(s.folder).Create(0, About{}, Holder{PID: 7}) })
	}
	making.Wait()
	_, _, err := s.Resume("s8", Holder{})
	if held, ok := errors.AsType[*HeldError](err); !ok || held.PID != 7 || s.Remove("s8") == nil {
		t.Errorf("it was taken: %v", err)
	}
	for _, session := range made {
		session.Remove()
	}
	if id := create(t, s).ID; id != "s9" {
		t.Errorf("the next is %s", id)
	}
	for _, id := range []string{"s8", "../s9", "s9/", "s09"} {
		if _, _, err := s.Resume(id, Holder{}); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", id, err)
		}
	}
}

func TestOnlyOldSleepingSessionsArePruned(t *testing.T) {
	s := At(t.TempDir())
	_, old, newer := create(t, s), create(t, s), create(t, s)
	old.Close()
	newer.Close()
	_ = os.WriteFile(newer.path("about.json"), fmt.Appendf(nil, `{"format":%d,"root":7}`, Format+1), fileMode)
	if _, _, err := s.Resume(newer.ID, Holder{}); err == nil || !strings.Contains(err.Error(), "from a newer Playhead") {
		t.Error(err)
	}
	for _, c := range []struct {
		after time.Duration
		want  string
	}{{Lifetime - time.Hour, "s3 s2 s1"}, {Lifetime + time.Hour, "s3 s1"}} {
		if s.Prune(t.Context(), time.Now().Add(c.after)); strings.Join(s.all(), " ") != c.want {
			t.Errorf("after %v there are %v", c.after, s.all())
		}
	}
}

func TestASessionThatCannotBeReadIsNotTakenForHalfMade(t *testing.T) {
	s := At(t.TempDir())
	unreadable, halfMade := create(t, s), create(t, s)
	for _, session := range []*Session{unreadable, halfMade} {
		session.Close()
		_ = os.Remove(session.path("about.json"))
	}
	_ = os.Mkdir(unreadable.path("about.json"), folderMode) // no user can read this as a file
	if s.Prune(t.Context(), time.Now().Add(2*time.Hour)); !slices.Equal(s.all(), []string{unreadable.ID}) {
		t.Errorf("there are %v", s.all())
	}
}

// Whatever a log holds, what is read of it can be written and read again.
func FuzzDecode(f *testing.F) {
	session := create(f, At(f.TempDir()))
	record, _, _ := session.encode(entries("a", "", "bc"))
	f.Add(slices.Concat(record, record))
	f.Fuzz(func(t *testing.T, log []byte) {
		read, size, _ := session.decode(log)
		written, _, _ := session.encode(read)
		if again, _, isDamaged := session.decode(written); isDamaged || size > int64(len(log)) || !slices.EqualFunc(again, read, bytes.Equal) {
			t.Errorf("%q became %q", read, again)
		}
	})
}

// Whatever a session's files hold, it is refused, or else it keeps what is recorded next.
func FuzzResume(f *testing.F) {
	const sample = "../../testdata/store/format1/sessions/s1/"
	about, _ := os.ReadFile(sample + "about.json")
	status, _ := os.ReadFile(sample + "status")
	record, _, _ := create(f, At(f.TempDir())).encode(entries("a", "bc"))
	f.Add(about, status, []byte(`{"pid":7}`), slices.Concat(record, record))
	f.Fuzz(func(t *testing.T, about, status, holder, log []byte) {
		s := At(t.TempDir())
		session := create(t, s)
		session.Close()
		for name, content := range map[string][]byte{"about.json": about, "status": status, "holder.json": holder, "log": log} {
			_ = os.WriteFile(session.path(name), content, fileMode)
		}
		s.List("/game")
		s.HolderOf(session.ID)
		opened, first, err := s.Resume(session.ID, Holder{})
		if err != nil {
			return
		}
		opened.Record(entries("next"), false)
		opened.Close()
		if got, _ := resumed(t, s, session.ID); got != string(bytes.Join(append(first.Entries, []byte("next")), []byte(" "))) {
			t.Errorf("%q became %q", first.Entries, got)
		}
	})
}
