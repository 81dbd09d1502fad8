"""Japanese, by MeCab and UniDic."""
