//go:build !js

package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

var _ = register[versionFlags]("version", "Print this program's version.")

// release is set by make, from git.
var release string

// version names this build.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

type versionFlags struct {
	JSON bool `name:"json" help:"Print JSON."`
}

func (*versionFlags) Help() string { return "Example:\n\n\tdandy version --json" }

func (f *versionFlags) Run(con *console) error {
	platform := runtime.GOOS + "/" + runtime.GOARCH
	if f.JSON {
		return con.printJSON(map[string]any{
			"version": version(), "go": runtime.Version(), "platform": platform, "trace_format": trace.Version,
		})
	}
	_, err := fmt.Fprintf(con.stdout, "dandy %s (%s, %s, trace format %d)\n", version(), runtime.Version(), platform, trace.Version)
	return err
}
