package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"runtime/debug"
	"time"
)

// Spec is what a tool says about itself, apart from its arguments.
type Spec struct {
	// Name is the name without the backend's prefix: "step".
	Name string
	// Description is sent to every client. Keep it to a sentence or two.
	Description string
	// Doc is Markdown for the reference page only: the result, the details.
	Doc string
	// ReadOnly says that the tool changes nothing.
	ReadOnly bool
	// Destructive says that the tool can lose something that was there.
	Destructive bool
	// MoreTime is added to what the arguments ask for as a [TimeLimiter].
	MoreTime time.Duration
}

// Handler does a tool's work on arguments that have passed their checks.
// An error is a refusal: the client gets it as one line of text.
//
// ctx ends when the caller cancels or the call's time is up. Long work must
// watch it, and then return what it has with "incomplete": true.
type Handler[A any] func(ctx context.Context, call *Call, args A) (*Result, error)

// TimeLimiter is implemented by arguments that can ask for more than [WorkTime].
type TimeLimiter interface {
	// TimeLimit is how long the work may take. It never shortens a call.
	TimeLimit() time.Duration
}

// Tool is a declared tool. It is safe for concurrent use.
type Tool struct {
	Spec
	args   *param
	handle func(ctx context.Context, call *Call, args any) (*Result, error)
}

// New declares a tool whose arguments are the fields of the struct A.
// It panics on a faulty declaration, which no input can cause.
func New[A any](spec Spec, handler Handler[A], refinements ...Refinement) *Tool {
	args, err := declare(reflect.TypeFor[A](), refinements)
	if err != nil {
		panic(fmt.Sprintf("tool %s: %v", spec.Name, err))
	}
	return &Tool{Spec: spec, args: args, handle: func(ctx context.Context, call *Call, args any) (*Result, error) {
		return handler(ctx, call, *args.(*A))
	}}
}

// Run checks the arguments, a JSON object, and runs the handler. It always
// gives a result: refusals and panics become error results.
func (t *Tool) Run(ctx context.Context, call *Call, arguments json.RawMessage) (result *Result) {
	if call.Name == "" {
		call.Name = t.Name
	}
	call.ReadOnly = t.ReadOnly
	defer func() {
		if cause := recover(); cause != nil {
			result = Refusal(Panicked(call.Name, cause))
		}
	}()

	args, err := t.args.parse(call.Name, arguments)
	if err != nil {
		return Refusal(err)
	}
	ctx, cancel := context.WithTimeout(ctx, call.begin(args, t.MoreTime))
	defer cancel()
	result, err = t.handle(ctx, call, args)
	switch {
	case err == context.DeadlineExceeded: //nolint:errorlint // a wrapped one already has words of its own
		return Refusal(errors.New(call.Name + " ran out of time; ask for less at once"))
	case err != nil:
		return Refusal(err)
	case result == nil:
		return &Result{Text: "{}"}
	}
	return result
}

// Panicked logs a recovered panic with its stack, and returns the error to
// show the caller. Call it from the deferred function that recovered.
func Panicked(where string, cause any) error {
	slog.Error("panic", "in", where, "cause", cause, "stack", string(debug.Stack()))
	return fmt.Errorf("internal error in %s: %v", where, cause)
}
