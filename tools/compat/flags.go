package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// brokenFlags lists what the released binary's help offers and the current one's does not.
func brokenFlags(releasedDir, currentDir string) (breaks []string, err error) {
	released, err := commandLine(releasedDir)
	if err != nil {
		return nil, err
	}
	current, err := commandLine(currentDir)
	if err != nil {
		return nil, err
	}
	for _, fact := range released {
		if !slices.Contains(current, fact) {
			breaks = append(breaks, "no longer true: onceplane "+fact)
		}
	}
	return breaks, nil
}

var (
	commandHeading = regexp.MustCompile(`(?m)^  ([a-z][\w-]*)`)
	flagHeading    = regexp.MustCompile(`(?m)^  (?:(-\w), | {4})?(--[\w-]+)(=\S+)?`)
	// defaultValue tells a default such as 1s or "text" from a placeholder such as FILE.
	defaultValue = regexp.MustCompile(`^=[^A-Z]`)
	variables    = regexp.MustCompile(`\((\$\w+(?:, \$\w+)*)\)\.?$`)
)

// commandLine describes a checkout's commands and flags, one fact a line.
func commandLine(dir string) (facts []string, err error) {
	overview, err := help(dir)
	if err != nil {
		return nil, err
	}
	_, commands, found := strings.Cut(overview, "\nCommands:\n")
	if !found {
		return nil, fmt.Errorf("the help of %s lists no commands:\n%s", dir, overview)
	}
	for _, command := range commandHeading.FindAllStringSubmatch(commands, -1) {
		text, err := help(dir, command[1])
		if err != nil {
			return nil, err
		}
		facts = append(facts, commandFacts(command[1], text)...)
	}
	return facts, nil
}

func help(dir string, command ...string) (string, error) {
	cmd := exec.Command("go", slices.Concat([]string{"run", "./cmd/onceplane"}, command, []string{"--help"})...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s in %s: %w", cmd, dir, err)
	}
	return string(text), nil
}

// commandFacts reads the help of one command.
func commandFacts(command, help string) []string {
	facts := []string{command + " is a command"}
	descriptions := flagHeading.Split(help, -1)[1:]
	for i, heading := range flagHeading.FindAllStringSubmatch(help, -1) {
		short, flag, value := heading[1], command+" "+heading[2], heading[3]
		if value == "" {
			facts = append(facts, flag+" is a switch")
		} else {
			facts = append(facts, flag+" takes a value")
		}
		if short != "" {
			facts = append(facts, flag+" is also "+short)
		}
		if strings.HasSuffix(value, ",...") {
			facts = append(facts, flag+" takes a list")
		}
		if defaultValue.MatchString(value) {
			facts = append(facts, flag+" defaults to "+value[1:])
		}
		description, _, _ := strings.Cut(descriptions[i], "\n\n") // the heading of a group may follow
		if found := variables.FindStringSubmatch(strings.Join(strings.Fields(description), " ")); found != nil {
			for name := range strings.SplitSeq(found[1], ", ") {
				facts = append(facts, flag+" reads "+name)
			}
		}
	}
	return facts
}
