base: static-rest14
encoder: en_core_web_lg
tune_words: false
