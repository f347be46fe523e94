package keys

import (
	"strconv"
	"strings"
)

// TagFor returns the smallest number whose cluster slot is key's. Braces round the key itself
// would change the slot of a key such as a}b.
func TagFor(key string) string {
	if _, rest, opened := strings.Cut(key, "{"); opened {
		if tag, _, closed := strings.Cut(rest, "}"); closed && tag != "" {
			key = tag
		}
	}
	for n, slot := 0, slotOf(key); ; n++ {
		if tag := strconv.Itoa(n); slotOf(tag) == slot {
			return tag
		}
	}
}

// slotOf is Redis Cluster's CRC-16 (XMODEM) modulo 16384, which go-redis does not export.
func slotOf(tag string) uint16 {
	var crc uint16
	for i := range len(tag) {
		crc ^= uint16(tag[i]) << 8
		for range 8 {
			crc = crc<<1 ^ 0x1021*(crc>>15)
		}
	}
	return crc % 16384
}
