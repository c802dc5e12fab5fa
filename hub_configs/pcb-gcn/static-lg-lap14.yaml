base: static-lap14
encoder: en_core_web_lg
tune_words: false
