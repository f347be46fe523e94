package scripts

func init() { all = append(all, Locate{}, Survey{}) }
