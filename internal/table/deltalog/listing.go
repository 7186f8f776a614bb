package deltalog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-recap/internal/advice"
)

const versionDigits = 20

func versionName(version int64) string { return fmt.Sprintf("%0*d", versionDigits, version) }

// listing is what a log's file names say. Each list runs from oldest to newest.
type listing struct {
	commits []int64
	// checkpoints holds only those with all their parts.
	checkpoints []checkpoint
	// checksum is the version of the newest checksum file, or nil if there is none.
	checksum *int64
	// newest is the last version in the name of any file, or -1.
	newest int64
}

type checkpoint struct {
	version int64
	files   []string
}

// parseListing takes sorted names, and skips those that are no part of the protocol.
func parseListing(names []string) listing {
	type partSet struct{ version, count int64 }
	parts := map[partSet][]string{}
	l := listing{newest: -1}
	for _, name := range names {
		first, kind, _ := strings.Cut(name, ".")
		version, ok := parseNumber(first, versionDigits)
		if !ok {
			continue
		}
		if kind == "json" {
			l.commits = append(l.commits, version)
		} else if kind == "crc" {
			l.checksum = new(version)
		} else if isWholeCheckpoint(kind) {
			l.checkpoints = append(l.checkpoints, checkpoint{version, []string{name}})
		} else if count, ok := checkpointPartCount(kind); ok {
			set := partSet{version, count}
			if parts[set] = append(parts[set], name); int64(len(parts[set])) == count {
				l.checkpoints = append(l.checkpoints, checkpoint{version, parts[set]})
			}
		} else if version, ok = compactionEnd(kind); !ok {
			continue
		}
		l.newest = max(l.newest, version)
	}
	return l
}

func parseNumber(text string, digits int) (int64, bool) {
	if len(text) != digits {
		return 0, false
	}
	number, err := strconv.ParseUint(text, 10, 62)
	return int64(number), err == nil
}

// isWholeCheckpoint recognizes the endings "checkpoint.parquet" and "checkpoint.UUID.json" or ".parquet".
func isWholeCheckpoint(kind string) bool {
	words := strings.Split(kind, ".")
	return kind == "checkpoint.parquet" ||
		len(words) == 3 && words[0] == "checkpoint" && (words[2] == "json" || words[2] == "parquet")
}

// checkpointPartCount returns COUNT from the ending "checkpoint.PART.COUNT.parquet".
func checkpointPartCount(kind string) (int64, bool) {
	words := strings.Split(kind, ".")
	if len(words) != 4 || words[0] != "checkpoint" || words[3] != "parquet" {
		return 0, false
	}
	part, partOK := parseNumber(words[1], 10)
	count, countOK := parseNumber(words[2], 10)
	return count, partOK && countOK && 1 <= part && part <= count
}

// compactionEnd returns LAST from the ending "LAST.compacted.json".
func compactionEnd(kind string) (int64, bool) {
	last, isCompaction := strings.CutSuffix(kind, ".compacted.json")
	version, ok := parseNumber(last, versionDigits)
	return version, isCompaction && ok
}

// missingCommit is a hole in the history that the answer depends on.
type missingCommit int64

func (m missingCommit) Error() string {
	return fmt.Sprintf("the Delta log lacks commit %d, and no later checkpoint replaces it", int64(m))
}

// checkCommitsAfter requires every commit after a version, up to the newest.
func (l listing) checkCommitsAfter(version int64) error {
	next := version + 1
	start, _ := slices.BinarySearch(l.commits, next)
	for _, commit := range l.commits[start:] {
		if commit != next {
			break
		}
		next++
	}
	if next <= l.newest {
		return &advice.Error{Cause: missingCommit(next), Fix: restoreLog}
	}
	return nil
}
