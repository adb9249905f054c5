#!/usr/bin/env bash
# Makes the files beside it, with Debian's ffmpeg, flac, lame and sox. The tests do not run it.
# Each is a quarter of a second: 440 Hz at 0.5 on the left, and 880 Hz at 0.25 on any right channel.
set -euo pipefail
cd "$(dirname "$0")"
in=$(mktemp -d)
trap 'rm -r "$in"' EXIT
ffmpeg() { command ffmpeg -v error -y "$@"; }
tone() { ffmpeg -f lavfi -i "aevalsrc=$1:s=$2" -bitexact -af "atrim=end_sample=$(($2 / 4))" "$in/$3.wav"; }
left='0.5*sin(2*PI*440*t)' right='0.25*sin(2*PI*880*t)'
tone "$left|$right" 48000 full
tone "$left|$right" 8000 stereo
tone "$left" 8000 mono

lame --quiet -V5 "$in/full.wav" lame-vbr.mp3
lame --quiet -V5 -t "$in/full.wav" no-header.mp3
ffmpeg -i "$in/mono.wav" -b:a 32k ffmpeg-mono.mp3
flac -s -f --no-padding -b 512 "$in/stereo.wav" -o tone.flac
flac -s -f --no-padding --ogg --serial-number=1 "$in/mono.wav" -o flac.oga
ffmpeg -i "$in/mono.wav" -sample_fmt s32 -frame_size 512 -metadata_header_padding 0 -f flac - >piped-24.flac
ffmpeg -i "$in/full.wav" -c:a libvorbis -page_duration 50000 pages.ogg
sox -D "$in/mono.wav" -e ima-adpcm ima-mono.wav
sox -D "$in/mono.wav" -e ms-adpcm ms-mono.wav
sox -D "$in/stereo.wav" -e ms-adpcm ms-stereo.wav
# Sox starts each block's right channel with the left's sample.
ffmpeg -i "$in/stereo.wav" -c:a adpcm_ima_wav -block_size 32 -trellis 8 ima-stereo.wav
