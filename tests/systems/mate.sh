#!/usr/bin/env bash
# usage: mate.sh BUILD, as root
# MATE's daemon finds the saver after `cmake --install`, shows it, and ends it. The daemon starts only
# what lies under /usr, so this installs there, on empty folders that no other process sees.
if [[ ${2:-} != inside ]]; then
  exec unshare --mount "$0" "$1" inside
fi
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/../package/common.sh"

PATH=/usr/sbin:/usr/bin:/sbin:/bin
for folder in /usr/local /usr/libexec/xscreensaver /usr/share/xscreensaver/config; do
  mkdir -p $folder
  mount -t tmpfs -o mode=755 none $folder
done
umask 022
touch "$build/install_manifest.txt" # which the installation rewrites, and root should not own
chown --reference="$build" "$build/install_manifest.txt"
quietly cmake --install "$build" --prefix /usr/local

mkdir -p .config/glib-2.0/settings
cat >.config/glib-2.0/settings/keyfile <<'TEXT'
[org/mate/screensaver]
mode='single'
themes=['screensavers-kiseki']
lock-enabled=false
TEXT
cp "$root/tests/systems/mate_session.sh" session.sh
chown -R 65534:65534 .
setpriv --reuid 65534 --regid 65534 --clear-groups \
  env -i PATH=$PATH HOME="$scratch" GSETTINGS_BACKEND=keyfile NO_AT_BRIDGE=1 GIO_USE_VFS=local \
  DBUS_SYSTEM_BUS_ADDRESS=unix:path=absent \
  xvfb-run --auto-servernum --server-args='-screen 0 640x400x24' dbus-run-session ./session.sh
echo "MATE's daemon ran the saver"
