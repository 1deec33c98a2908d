NUMBER_WORDS={"four":4}
