package gdscript

import (
	"regexp"
	"strings"
)

// standIns has, for each member of a singleton that reads or moves the real world, the bridge's class whose
// member of that name takes its place.
var standIns = func() map[string]string {
	all := map[string]string{}
	for _, group := range [...]struct{ standIn, owner, members string }{
		{"PlayheadClock", "Time", "get_ticks_msec get_ticks_usec get_unix_time_from_system get_time_zone_from_system " +
			"get_datetime_dict_from_system get_date_dict_from_system get_time_dict_from_system " +
			"get_datetime_string_from_system get_date_string_from_system get_time_string_from_system"},
		{"PlayheadClock", "Engine", "get_frames_per_second get_frames_drawn"},
		{"PlayheadClock", "Performance", "get_monitor"},
		{"PlayheadClock", "OS", "delay_msec delay_usec get_static_memory_usage get_static_memory_peak_usage"},
		{"PlayheadClock", "AudioServer", "get_time_since_last_mix get_time_to_next_mix"},
		{"PlayheadClock", "RenderingServer", "get_rendering_info viewport_get_render_info get_frame_setup_time_cpu " +
			"viewport_get_measured_render_time_cpu viewport_get_measured_render_time_gpu"},
		{"PlayheadWorkers", "WorkerThreadPool", "add_task is_task_completed wait_for_task_completion " +
			"add_group_task is_group_task_completed get_group_processed_element_count wait_for_group_task_completion"},
		{"PlayheadWorkers", "ResourceLoader", "load_threaded_request"},
		{"PlayheadDesktop", "OS", "alert shell_open shell_show_in_file_manager"},
		{"PlayheadDesktop", "Input", "mouse_mode set_mouse_mode get_mouse_mode warp_mouse get_last_mouse_velocity get_last_mouse_screen_velocity"},
		{"PlayheadDesktop", "DisplayServer", "mouse_set_mode mouse_get_mode mouse_get_position warp_mouse clipboard_set clipboard_get " +
			"window_set_mode window_get_mode window_is_focused window_move_to_foreground window_request_attention"},
	} {
		for member := range strings.FieldsSeq(group.members) {
			all[group.owner+"."+member] = group.standIn
		}
	}
	return all
}()

// methodStandIns has the same for methods, whose stand-ins take the receiver as a first argument.
var methodStandIns = map[string]string{
	"get_mouse_position": "PlayheadDesktop.mouse_in", "get_global_mouse_position": "PlayheadDesktop.global_mouse_of",
	"get_local_mouse_position": "PlayheadDesktop.local_mouse_of", "warp_mouse": "PlayheadDesktop.warp_mouse_in",
	"get_playback_position": "PlayheadSounds.position_of", "get_image": "PlayheadCamera.image_of", "randomize": "PlayheadChance.reseed",
	"request": "PlayheadWeb.request", "request_raw": "PlayheadWeb.request_raw",
}

var threadClasses = setOf("Thread Mutex Semaphore")

// Project is what taming a script needs to know of all the others.
type Project struct {
	// functions are the names of its own.
	functions  map[string]bool
	hasThreads bool
}

var (
	definition = regexp.MustCompile(`func\s+(\w+)`)
	newThread  = regexp.MustCompile(`Thread\.new|WorkerThreadPool|extends\s+Thread\b`)
)

// Learn takes in one of the project's scripts.
func (p *Project) Learn(script string) {
	if p.functions == nil {
		p.functions = map[string]bool{}
	}
	for _, found := range definition.FindAllStringSubmatch(script, -1) {
		p.functions[found[1]] = true
	}
	p.hasThreads = p.hasThreads || strings.Contains(script, "Thread") && newThread.MatchString(script)
}

// Tame turns a script away from real time, real chance, real threads and the real desktop.
func (p *Project) Tame(script string) string {
	s := scan(script)
	// From the end, so that of two calls in a chain the outer opens first.
	for i := len(s.tokens) - 1; i >= 0; i-- {
		if s.tokens[i].kind == word && s.at(i-1).text != "func" {
			p.tameWord(s, i)
		}
	}
	return s.String()
}

func (p *Project) tameWord(s *source, i int) {
	name, isMember, isCalled := s.at(i).text, s.at(i-1).text == ".", s.at(i+1).text == "("
	whole := ""
	if !isMember && s.at(i+1).text == "." {
		whole = name + "." + s.at(i+2).text
	}
	switch {
	case standIns[whole] != "":
		s.replace(i, standIns[whole])
	case whole == "RandomNumberGenerator.new":
		s.replace(i, "PlayheadChance")
		s.replace(i+2, "generator")
	case name == "quit" && isMember && s.at(i-4).text == "get_tree":
		for j := s.operandStart(i - 2); j < i-2; j++ {
			s.replace(j, "")
		}
		s.replace(i-2, "PlayheadDesktop")
	case threadClasses[name] && !isMember && p.hasThreads:
		s.replace(i, "Playhead"+name)
	case name == "randomize" && isCalled && !isMember:
		s.replace(i, "PlayheadChance.reseed_all")
	case name == "get_image" && s.at(i+2).text != ")": // it is a Noise's
	case methodStandIns[name] != "" && isCalled && (!p.functions[name] || s.isSafeToTame(i)):
		s.passReceiver(i, methodStandIns[name])
	}
}

// isSafeToTame is for a method whose name the project uses too. These stand-ins pass such a call on.
func (s *source) isSafeToTame(method int) bool {
	switch s.at(method).text {
	case "randomize":
		return s.at(method+2).text == ")" && s.at(method+3).startsLine() && s.at(s.operandStart(method)).startsLine()
	case "get_playback_position":
		return s.at(method+2).text == ")" && s.at(method-1).text == "."
	}
	return s.at(method-4).text == "get_texture" || s.at(method-4).text == "get_viewport"
}

// passReceiver turns a call of a method into one of a function that takes the receiver first.
func (s *source) passReceiver(method int, function string) {
	comma := ", "
	if s.at(method+2).text == ")" {
		comma = ""
	}
	if s.at(method-1).text != "." {
		s.replace(method, function)
		s.after(method+1, "self"+comma)
		return
	}
	if receiver := s.at(method - 2).text; receiver == "super" || standIns[receiver+"."+s.at(method).text] != "" {
		return
	}
	s.before(s.operandStart(method-2), function+"(")
	s.replace(method-1, "")
	s.replace(method, "")
	s.replace(method+1, comma)
}
