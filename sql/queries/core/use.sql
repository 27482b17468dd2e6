USE {catalog}.main
