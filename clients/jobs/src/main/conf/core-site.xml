<?xml version="1.0" encoding="UTF-8"?>
<!-- Pig refuses to run jobs unless this file is on its class path. -->
<configuration/>
