package main

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// info returns a number from Redis's INFO, or NaN if there is no Redis or it does not give it.
func (s *system) info(ctx context.Context, section, field string) float64 {
	if s.client == nil {
		return math.NaN()
	}
	value, err := strconv.ParseFloat(s.client.InfoMap(ctx, section).Item(section, field), 64)
	if err != nil {
		return math.NaN()
	}
	return value
}

// redisCPU returns the CPU seconds that Redis has used so far.
func (s *system) redisCPU(ctx context.Context) float64 {
	return s.info(ctx, "CPU", "used_cpu_user") + s.info(ctx, "CPU", "used_cpu_sys")
}

func (s *system) usedMemory(ctx context.Context) float64 {
	return s.info(ctx, "Memory", "used_memory") - s.info(ctx, "Memory", "used_memory_startup")
}

// keyBase returns what a board's keys start with. docs/storage.md has the layout.
func (s *system) keyBase(ctx context.Context, name string) (string, error) {
	location, err := s.client.HGet(ctx, board+":{#boards}:registry", name).Result()
	tag, incarnation, _ := strings.Cut(location, " ")
	return board + ":{" + tag + "}:" + incarnation + ":", err
}

// blocking runs step, and reports from SLOWLOG how long its commands held Redis. It changes that Redis's settings.
func (s *system) blocking(ctx context.Context, step func(context.Context) error) (sample, error) {
	if err := errors.Join(
		s.client.ConfigSet(ctx, "slowlog-log-slower-than", "100").Err(),
		s.client.ConfigSet(ctx, "slowlog-max-len", "1000000").Err(),
		s.client.Do(ctx, "SLOWLOG", "RESET").Err()); err != nil {
		return nil, err
	}
	keysBefore, cpuBefore, start := s.client.DBSize(ctx).Val(), s.redisCPU(ctx), time.Now()
	if err := step(ctx); err != nil {
		return nil, err
	}
	took, cpu := time.Since(start), s.redisCPU(ctx)-cpuBefore
	commands, err := s.client.SlowLogGet(ctx, -1).Result()
	times, slow := []time.Duration{0}, 0.0
	for _, command := range commands {
		if strings.EqualFold(command.Args[0], "slowlog") {
			continue // Emptying a long log is slow itself.
		}
		if times = append(times, command.Duration); command.Duration > 20*time.Millisecond {
			slow++
		}
	}
	return sample{
		{"longest ms", percentile(times, 100)},
		{"over 20 ms", slow},
		{"seconds", took.Seconds()},
		{"Redis CPU s", cpu},
		{"keys before", float64(keysBefore)},
		{"keys after", float64(s.client.DBSize(ctx).Val())},
	}, err
}
