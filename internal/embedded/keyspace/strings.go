package keyspace

type text string

func (text) kind() string { return "string" }

func (t text) clone() value { return t }

func (t text) dump(key string, to *dumper) { to.add("SET", key, string(t)) }

func get(k *Keyspace, args []string) any {
	held := k.entry(args[0]).value
	if t, ok := held.(text); ok {
		return string(t)
	}
	require(held == nil, errWrongType)
	return nil
}

// getrange reads only from the start.
func getrange(k *Keyspace, args []string) any {
	last := parseInt(args[2])
	require(args[1] == "0" && last >= 0, errSyntax)
	held, _ := get(k, args).(string)
	return held[:min(last, int64(len(held))-1)+1]
}

func mget(k *Keyspace, args []string) any {
	found := make([]any, len(args))
	for i, key := range args {
		if t, ok := k.entry(key).value.(text); ok {
			found[i] = string(t)
		}
	}
	return found
}

func set(k *Keyspace, args []string) any {
	key, rest := args[0], options(args[2:])
	k.put(key, entry{value: text(args[1])})
	k.log("SET", key, args[1])
	if len(rest) > 0 {
		var from int64
		if !rest.take("PXAT") {
			require(rest.take("PX"), errSyntax)
			from = k.now.UnixMilli()
		}
		millis := parseInt(rest.next())
		require(millis > 0, errNumber)
		k.expire(key, from+millis)
	}
	rest.end()
	return done
}
