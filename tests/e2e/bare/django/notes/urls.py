from rest_framework import routers, serializers, viewsets

from .models import Note


class NoteSerializer(serializers.ModelSerializer):
    class Meta:
        model = Note
        fields = ["id", "text"]


class Notes(viewsets.ModelViewSet):
    queryset = Note.objects.all()
    serializer_class = NoteSerializer


router = routers.SimpleRouter(trailing_slash=False)
router.register("notes", Notes)
urlpatterns = router.urls
