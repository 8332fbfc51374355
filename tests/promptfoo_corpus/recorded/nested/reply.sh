echo "You said: $1"
