base: paper-lap14
fusion_form: co-attention
