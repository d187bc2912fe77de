package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// command runs a program with some additions to the environment, and returns its output.
func command(env []string, name string, args ...string) (string, error) {
	var complaints bytes.Buffer
	c := exec.CommandContext(context.Background(), name, args...)
	c.Env, c.Stderr = append(os.Environ(), env...), &complaints
	out, err := c.Output()
	if err != nil {
		first, _, _ := strings.Cut(complaints.String(), "\n")
		return "", fmt.Errorf("%s: %w %s", name, err, first)
	}
	return strings.TrimSpace(string(out)), nil
}

// costFrom runs a program that times itself, so that its start is not counted.
func costFrom(name string, args ...string) (float64, error) {
	out, err := command(nil, name, args...)
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(out, 64)
}
