//go:build !js

// Dist writes the release archives: one binary per platform, the static site,
// and their checksums. "make dist" runs it, after building the WebAssembly that
// the binaries embed. Arguments such as linux/amd64 choose the platforms.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var everyPlatform = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

type release struct {
	version, dandy, dir string
	sums                bytes.Buffer
}

func main() {
	var r release
	flag.StringVar(&r.version, "version", "", "the release's name")
	flag.StringVar(&r.dandy, "dandy", "bin/dandy", "a binary for this machine, which exports the site")
	flag.StringVar(&r.dir, "o", "dist", "the folder to write")
	flag.Parse()
	if r.version == "" {
		r.version = "devel"
	}
	platforms := flag.Args()
	if len(platforms) == 0 {
		platforms = everyPlatform
	}
	if err := r.write(platforms); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func (r *release) write(platforms []string) error {
	if err := os.MkdirAll(r.dir, 0o777); err != nil {
		return err
	}
	for _, platform := range platforms {
		if err := r.binary(platform); err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
	}
	if err := r.site(); err != nil {
		return fmt.Errorf("site: %w", err)
	}
	return os.WriteFile(filepath.Join(r.dir, "SHA256SUMS"), r.sums.Bytes(), 0o666)
}

func (r *release) binary(platform string) error {
	system, arch, _ := strings.Cut(platform, "/")
	name, suffix := "dandy", ".tar.gz"
	if system == "windows" {
		name, suffix = "dandy.exe", ".zip"
	}
	stage, err := os.MkdirTemp("", "dandy-dist-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false",
		"-ldflags=-s -w -X main.release="+r.version, "-o", filepath.Join(stage, name), "./cmd/dandy")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	if err := run(build); err != nil {
		return err
	}
	licence, err := os.ReadFile("LICENSE")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(stage, "LICENSE"), licence, 0o666); err != nil {
		return err
	}
	return r.pack(fmt.Sprintf("dandy-%s-%s-%s", r.version, system, arch), suffix, os.DirFS(stage), name)
}

func (r *release) site() error {
	dir := filepath.Join(r.dir, "site")
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := run(exec.Command(r.dandy, "serve", "--export", dir)); err != nil {
		return err
	}
	return r.pack(fmt.Sprintf("dandy-%s-site", r.version), ".zip", os.DirFS(dir), "")
}

// pack writes an archive that unpacks to one folder, and notes its checksum.
func (r *release) pack(folder, suffix string, files fs.FS, program string) error {
	var archive bytes.Buffer
	write := writeTar
	if suffix == ".zip" {
		write = writeZip
	}
	entries, err := readEntries(files, folder, program)
	if err != nil {
		return err
	}
	if err := write(&archive, entries); err != nil {
		return err
	}
	path := filepath.Join(r.dir, folder+suffix)
	fmt.Fprintf(&r.sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), folder+suffix)
	fmt.Println(path)
	return os.WriteFile(path, archive.Bytes(), 0o666)
}

func run(cmd *exec.Cmd) error {
	cmd.Stderr = os.Stderr
	return cmd.Run()
}
