package script

import (
	"errors"

	"github.com/tidwall/redcon"
	lua "github.com/yuin/gopher-lua"
)

// toLua and toReply follow "Data type conversion" in Redis's Lua API reference, for RESP2.
func toLua(l *lua.LState, reply any) lua.LValue {
	switch reply := reply.(type) {
	case string:
		return lua.LString(reply)
	case redcon.SimpleInt:
		return lua.LNumber(reply)
	case redcon.SimpleString:
		return tableOf(l, "ok", string(reply))
	case error:
		return tableOf(l, "err", reply.Error())
	case []any:
		list := l.CreateTable(len(reply), 0)
		for i, item := range reply {
			list.RawSetInt(i+1, toLua(l, item))
		}
		return list
	default:
		return lua.LFalse
	}
}

func tableOf(l *lua.LState, field, text string) *lua.LTable {
	table := l.CreateTable(0, 1)
	table.RawSetString(field, lua.LString(text))
	return table
}

func toReply(value lua.LValue) any {
	switch value := value.(type) {
	case lua.LString:
		return string(value)
	case lua.LNumber:
		return redcon.SimpleInt(value)
	case lua.LBool:
		if value {
			return redcon.SimpleInt(1)
		}
	case *lua.LTable:
		if text, ok := value.RawGetString("err").(lua.LString); ok {
			return errors.New(string(text))
		}
		if text, ok := value.RawGetString("ok").(lua.LString); ok {
			return redcon.SimpleString(text)
		}
		list := make([]any, 0, value.Len())
		for i := 1; value.RawGetInt(i) != lua.LNil; i++ {
			list = append(list, toReply(value.RawGetInt(i)))
		}
		return list
	}
	return nil
}
