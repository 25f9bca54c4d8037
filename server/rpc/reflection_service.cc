#include "server/rpc/reflection_service.h"

#include <google/protobuf/descriptor.pb.h>

#include <set>

#include "grpc/reflection/v1alpha/reflection.grpc.pb.h"
#include "server/rpc/services.h"

namespace zermelo::server {
namespace {

namespace reflection = grpc::reflection::v1alpha;
using google::protobuf::FileDescriptor;
using Request = reflection::ServerReflectionRequest;
using Response = reflection::ServerReflectionResponse;

// The file, and then all that it imports.
void Describe(const FileDescriptor* file, std::set<const FileDescriptor*>& given,
              Response& response) {
  if (file == nullptr || !given.insert(file).second) return;
  google::protobuf::FileDescriptorProto message;
  file->CopyTo(&message);
  file->CopyJsonNameTo(&message);
  response.mutable_file_descriptor_response()->add_file_descriptor_proto(
      message.SerializeAsString());
  for (int i = 0; i < file->dependency_count(); ++i) Describe(file->dependency(i), given, response);
}

Response Answer(const Request& request) {
  const auto& pool = *google::protobuf::DescriptorPool::generated_pool();
  Response response;
  *response.mutable_original_request() = request;
  std::set<const FileDescriptor*> given;
  if (request.has_list_services()) {
    for (const auto* service : AllServices()) {
      response.mutable_list_services_response()->add_service()->set_name(service->full_name());
    }
  } else if (request.has_file_by_filename()) {
    Describe(pool.FindFileByName(request.file_by_filename()), given, response);
  } else if (request.has_file_containing_symbol()) {
    Describe(pool.FindFileContainingSymbol(request.file_containing_symbol()), given, response);
  } else if (request.has_all_extension_numbers_of_type()) {  // The API has no extensions.
    response.mutable_all_extension_numbers_response()->set_base_type_name(
        request.all_extension_numbers_of_type());
  }
  if (response.message_response_case() == Response::MESSAGE_RESPONSE_NOT_SET) {
    response.mutable_error_response()->set_error_code(grpc::NOT_FOUND);
    response.mutable_error_response()->set_error_message("not found");
  }
  return response;
}

class ReflectionService final : public reflection::ServerReflection::Service {
 public:
  explicit ReflectionService(const Authenticator& authenticator) : authenticator_(authenticator) {}

  grpc::Status ServerReflectionInfo(grpc::ServerContext* context,
                                    grpc::ServerReaderWriter<Response, Request>* stream) override {
    grpc::Status status = authenticator_.Check(*context);
    for (Request request; status.ok() && stream->Read(&request);) stream->Write(Answer(request));
    return status;
  }

 private:
  const Authenticator& authenticator_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewReflectionService(const Authenticator& authenticator) {
  return std::make_unique<ReflectionService>(authenticator);
}

}  // namespace zermelo::server
