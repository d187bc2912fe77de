//go:build !js && !(linux && amd64)

package tracer

import (
	"context"
	"fmt"
	"runtime"
)

// Available says why commands cannot be traced here.
func Available() error {
	return fmt.Errorf("programs %w on %s/%s", ErrUnsupported, runtime.GOOS, runtime.GOARCH)
}

// CanFixAddresses says why address randomisation cannot be turned off here.
func CanFixAddresses() error { return Available() }

// Run fails, as [Available] does.
func Run(context.Context, Command, *Plan) (Result, error) { return Result{}, Available() }
