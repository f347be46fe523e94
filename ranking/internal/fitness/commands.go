package fitness

// Words that stand for the scratch key and channel.
const key, channel = "<key>", "<channel>"

// commands holds a valid use of each command that a script calls, or that the engine sends with a key.
// A test compares it with the source.
var commands = []string{
	"DEL <key>",
	"EXISTS <key>",
	"GET <key>",
	"GETRANGE <key> 0 1",
	"HDEL <key> field",
	"HEXISTS <key> field",
	"HGET <key> field",
	"HGETALL <key>",
	"HINCRBY <key> field 1",
	"HMGET <key> field",
	"HSCAN <key> 0 COUNT 1",
	"HSET <key> field 1",
	"HSETNX <key> field 1",
	"HVALS <key>",
	"MGET <key>",
	"PEXPIRE <key> 1",
	"PING",
	"PUBLISH <channel> check",
	"RENAME <key> <key>",
	"SET <key> 1 PX 1000",
	"TIME",
	"TYPE <key>",
	unlink,
	"XADD <key> MINID ~ 0 1-0 field 1",
	"XRANGE <key> - + COUNT 1",
	"XREVRANGE <key> + - COUNT 1",
	"XTRIM <key> MINID ~ 0",
	"ZADD <key> 0 member",
	"ZCARD <key>",
	"ZCOUNT <key> 0 1",
	"ZLEXCOUNT <key> - +",
	newest + " <key> member",
	"ZRANGE <key> - + BYLEX",
	"ZRANGEBYSCORE <key> 0 1",
	"ZRANK <key> member",
	"ZREM <key> member",
	"ZREVRANGE <key> 0 0",
	"ZREVRANK <key> member",
	"ZSCORE <key> member",
}

const (
	unlink = "UNLINK <key>"
	// newest came with Redis 6.2. It tells the version where INFO is hidden.
	newest = "ZMSCORE"
)

// directCommands returns those that no script may call. The pub/sub ones need a connection of their own.
func directCommands(waitsForReplicas bool) [][]any {
	direct := [][]any{{"EVAL", "return 1", 0}, {"EVALSHA", "e0e1f9fabfc9d4800c877a703b823ac0578ff8db", 0}}
	if waitsForReplicas {
		direct = append(direct, []any{"WAIT", 0, 1})
	}
	return direct
}
